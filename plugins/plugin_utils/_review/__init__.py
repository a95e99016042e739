"""Asking a model for a second opinion on a stored run."""
