"""Telling needed from left over: a change is needed if a chain of recorded edges leads to it from `expect`."""
