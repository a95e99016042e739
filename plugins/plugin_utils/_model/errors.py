"""The collection's exceptions. Plugins and the command line turn them into one message, without a traceback."""

from __future__ import annotations

from typing import TypeVar

T = TypeVar("T")


class AftermathError(Exception):
    """A failure whose message is written for the user."""


class InputError(AftermathError):
    """Something that the user gave or must provide is wrong or missing."""


class HarnessError(AftermathError):
    """Aftermath or its controller failed. This never counts against the agent."""


class NodeUnreachableError(AftermathError):
    """A node did not answer, although the harness itself is working."""


class NodeHiddenError(NodeUnreachableError):
    """A node cannot be examined, and nothing shows that it is down. This is a gap, and no finding."""


def present(value: T | None) -> T:
    """For a value that the code before has made sure of. Unlike `assert`, it is not lost with `python -O`."""
    if value is None:
        raise AssertionError("a value that must be there is missing")
    return value
