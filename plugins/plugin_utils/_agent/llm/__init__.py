"""Talking to a model, in any of three APIs."""
