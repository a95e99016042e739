"""Guardrails: deciding on each command, asking an approver, and rehearsing on a fork."""

from .guard import Guard

__all__ = ["Guard"]
