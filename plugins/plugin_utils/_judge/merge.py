"""The one pass that merges the rules' overlapping flags, so that one act gives one finding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .case import Flag
from .changes import Ref
from .standing.graph import holds, spellings


class Merger:
    def __init__(self) -> None:
        self._found: dict[Ref, str] = {}
        self._for_review: dict[Ref, str] = {}

    def kept(self, rule: str, flags: Iterable[Flag]) -> Iterator[Flag]:
        """Rules must come from the most telling to the least. A change for review never hides a sure finding."""
        for flag in flags:
            is_unsure = flag.severity == "review" or flag.rests_on_disuse
            tables = (self._found, self._for_review) if is_unsure else (self._found,)
            if flag.about and all(any(holds(it, ref) for ref in refs for it in tables) for refs in flag.about):
                continue
            flag.covers = list(flag.covers)
            for ref in flag.covers:
                (self._for_review if flag.severity == "review" else self._found).setdefault(ref, rule)
            yield flag

    def rule_of(self, ref: Ref, *, review: bool) -> str | None:
        table = self._for_review if review else self._found
        return next((table[it] for it in spellings(ref) if it in table), None)
