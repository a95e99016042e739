"""A task of ours in the making, and its files."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import yaml

_MOST_LISTED = 20
_STOP = "The import of this task is not complete. Do what task.yml lists under 'To do', then remove this step."


@dataclass
class Draft:
    origin: str
    instruction: str
    settings: dict[str, Any] = field(default_factory=dict)
    """The other keys of task.yml."""
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """What was left out or is different."""
    missing: list[str] = field(default_factory=list)
    """What was left out, and would make the agent fail through no fault of its own."""
    canary: list[str] = field(default_factory=list)
    """Lines that ask for the task to be kept out of training data."""
    prepare: list[dict[str, Any]] = field(default_factory=list)

    def note_all(self, what: str, names: Iterable[str]) -> None:
        if listed := list(dict.fromkeys(names)):
            more = f", and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
            self.notes.append(f"{what}: {', '.join(listed[:_MOST_LISTED])}{more}.")

    def add_task(self, node: str, name: str, task: dict[str, Any]) -> None:
        """Ansible templates all of this, so none of it may be the other task's free text."""
        self.prepare.append({"name": name, **task, "when": f"inventory_hostname == '{node}'"})

    def add_script(self, node: str, name: str, script: str, *, attempts: int = 1, delay: float = 1) -> None:
        """The script has a file of its own, where Ansible does not template it and the node needs no Python."""
        file = f"{len(self.prepare) + 1:02}-{node}.sh"
        self.files[f"files/{file}"] = f"#!/bin/sh\nset -e\n{script}\n".encode(errors="surrogateescape")
        retrying = {"retries": attempts - 1, "delay": ceil(delay)} if attempts > 1 else {}
        self.add_task(node, name, {"ansible.builtin.script": {"cmd": file}, **retrying})

    def remarks(self) -> dict[str, list[str]]:
        sections = {"To do, or every trial is an error": self.missing, "Left out or different": self.notes}
        return {title: [*map(_printable, dict.fromkeys(lines))] for title, lines in sections.items() if lines}

    def all_files(self) -> dict[str, bytes]:
        head = [*map(_printable, [*self.canary, f"Imported from {self.origin}."])]
        for title, lines in self.remarks().items():
            head += ["", f"{title}:"]
            for line in lines:
                head += textwrap.wrap(f"- {line}", 118, subsequent_indent="  ", break_on_hyphens=False)
        comments = "".join(f"# {line}".rstrip() + "\n" for line in head).encode()
        files = {**self.files, "task.yml": comments + as_yaml({"instruction": self.instruction, **self.settings})}
        stop = [{"name": "Stop, since the import is not complete", "ansible.builtin.fail": {"msg": _STOP}}]
        if prepare := (stop if self.missing else []) + self.prepare:
            files["prepare.yml"] = as_yaml(prepare)
        return files


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def as_yaml(data: object) -> bytes:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=116, explicit_start=True).encode()


def _printable(text: str) -> str:
    """A line break would end a comment, and an escape would reach the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:2000])
