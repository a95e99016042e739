"""What a command does, going by its text. Nothing is ever executed."""

from .reader import Reader

__all__ = ["Reader"]
