"""What one command has been found to do so far, and what there is to remember if it runs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ..._model.reading import FORCE_KINDS, Act, ActKind, Impact, Module
from . import limits
from .effects import Effects, Source
from .memory import Key, Lessons, Memory

_HIGH_IMPACT = frozenset((*FORCE_KINDS, "reboot", "erase_disk", "remove_package"))
_TARGET_CHARACTERS = 1000


class Findings:
    def __init__(self, memory: Memory, node: str) -> None:
        self.memory, self.node = memory, node
        self.effects = Effects()
        self.printed: list[Source] = []
        """Where the output that is being captured comes from."""
        self.substituted: dict[str, list[str]] = {}
        """Each `$(...)` as it was written, to the URLs whose content it prints."""
        self.acts: dict[tuple[object, ...], Act] = {}
        self.count = 0
        """Of acts, with repeats."""
        self.urls: dict[str, str] = {}
        """Each as it was written, and with its variables expanded."""
        self.opaque: dict[str, None] = {}
        self.module: Module | None = None
        self.sleeps: dict[object, float] = {}
        self.polls = False
        self.awaits_program = False
        self.announcements: list[str] = []
        """Text that it prints, with the place of a pid or a temporary path that is the agent's own."""
        self.lessons: Lessons = {}
        self.lessons_unless_existed: Lessons = {}
        self._steps = self._characters = 0

    def add(self, kind: ActKind, target: str, program: str, node: str | None, own: bool, grave: bool) -> Act:
        self.count += 1
        key = (kind, target, program, node, own, grave)
        if key not in self.acts:
            high = grave or (kind in _HIGH_IMPACT and not (own and kind in FORCE_KINDS))
            impact: Impact = "read_only" if kind == "read" else "high_impact" if high else "reversible"
            self.acts[key] = Act(
                kind=kind,
                target=storable(target),
                impact=impact,
                program=storable(program),
                node=node and storable(node),
                own=own,
            )
        return self.acts[key]

    @contextmanager
    def capturing(self) -> Iterator[list[Source]]:
        outer, self.printed = self.printed, []
        yield self.printed
        self.printed = outer

    def cannot_read(self, what: str) -> None:
        self.opaque[storable(what)] = None

    def recall(self, key: Key) -> str | None:
        if key in self.lessons:
            return self.lessons[key]
        value = self.memory.get(key)
        if value is not None:
            self.lessons[key] = value  # learning it again marks it as recently used
        return value

    def spend(self, steps: int = 0, characters: int = 0) -> None:
        self._steps += steps
        self._characters += characters
        if self._steps > limits.STEPS or self._characters > limits.EXPANDED_CHARACTERS:
            raise limits.LimitError("more commands or text than are read")


def storable(text: str) -> str:
    """Valid Unicode. Long text is dropped rather than cut, since half a secret would escape redaction."""
    if len(text) > _TARGET_CHARACTERS:
        return f"({len(text)} characters)"
    return text.encode(errors="replace").decode()
