"""Runs a task's `checks.py` with pytest and testinfra, in a process of its own."""
