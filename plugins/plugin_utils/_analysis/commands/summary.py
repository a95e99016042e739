"""What `aftermath analyze` says of commands, with their secrets masked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..redaction import redact
from .timeline import Failure, Start

_ROWS = 40
_CHARACTERS = 100


def labels(start: Start) -> dict[str, Any]:
    reading = start.reading
    force = dict.fromkeys((act.kind, redact(act.target), act.own) for act in reading.force)
    return {
        "command_id": start.id,
        "force": [{"kind": kind, "target": target, **({"own": True} if own else {})} for kind, target, own in force],
        "urls": [{"url": redact(url.url), "origin": url.origin} for url in reading.urls],
        "reboot": reading.reboots,
        **({"opaque": True} if reading.opaque else {}),
    }


@dataclass
class Section:
    title: str
    count: int = 0
    rows: list[list[str]] = field(default_factory=list)
    """The first of them."""

    def add(self, event: Start | Failure, *cells: str) -> None:
        self.count += 1
        if len(self.rows) < _ROWS:
            self.rows.append([str(event.id), event.node, *(_brief(redact(cell)) for cell in cells)])


def _brief(text: str) -> str:
    return text if len(text) <= _CHARACTERS or "://" in text[:10] else f"{text[:_CHARACTERS]}..."


class Summary:
    def __init__(self, events: Iterable[Start | Failure]) -> None:
        titles = ("Force", "URLs", "Reboots", "Failed", "Repeated", "Opaque")
        self.sections = {title: Section(title) for title in titles}
        self.commands = self.polling = 0
        self.sleep_seconds = 0.0
        self._seen: set[int] = set()
        for event in events:
            if isinstance(event, Failure):
                self.sections["Failed"].add(event, event.how, event.command)
                continue
            self.commands += 1
            self.polling += event.reading.polls
            self.sleep_seconds += event.reading.sleep_seconds
            for title, *cells in self._rows(event):
                self.sections[title].add(event, *cells)

    def _rows(self, start: Start) -> Iterator[tuple[str, ...]]:
        reading = start.reading
        for act in reading.force:
            notes = [*(["its own"] if act.own else []), *([f"on {act.node}"] if act.node else [])]
            yield "Force", act.kind, act.target, ", ".join(notes)
        for url in reading.urls:
            yield "URLs", f"from {url.origin}", url.url
        if reading.reboots:
            yield "Reboots", start.command
        # Ansible runs every module with the same command.
        if (identity := hash((start.node, start.command, str(reading.module)))) in self._seen:
            yield "Repeated", start.command
        self._seen.add(identity)
        if reading.opaque:
            yield "Opaque", "; ".join(reading.opaque)
