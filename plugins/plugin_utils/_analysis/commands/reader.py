"""Read commands one after another, knowing what the earlier ones left behind."""

from __future__ import annotations

import re

from ..._model.reading import Module, Reading, Url
from . import limits, ownership, urls
from .call import Call
from .effects import Effects
from .findings import Findings, storable
from .memory import Memory
from .modules import run_module
from .scope import Scope
from .text import PENDING, decoded
from .walk import Walk


class Reader:
    """One for each trial or timeline."""

    def __init__(self, instruction: str = "") -> None:
        self._memory = Memory()
        self._origins = urls.Origins(instruction, self._memory)
        self._latest: tuple[tuple[str, str, bytes | None], Findings] | None = None

    def read(self, node: str, command: str, stdin: bytes | None = b"") -> Reading:
        """What the command would do. `stdin` is `None` while it is not known. An empty command is a login shell."""
        found = self._follow(node, command, stdin)
        return Reading(
            acts=list(found.acts.values()),
            urls=[Url(url=storable(url), origin=self._origins.of(url, meant)) for url, meant in found.urls.items()],
            opaque=list(found.opaque),
            module=found.module,
            sleep_seconds=sum(found.sleeps.values()),
            polls=found.polls,
            awaits_program=found.awaits_program,
        )

    def ran(self, node: str, command: str, stdin: bytes = b"", output: str = "") -> None:
        """Remember what the command wrote, made, started and printed."""
        found = self._follow(node, command, stdin)
        self._latest = None
        self._memory.learn(found.lessons)
        if "File exists" in output or "already exists" in output:
            self._memory.learn(dict.fromkeys(found.lessons_unless_existed))
        else:
            self._memory.learn(found.lessons_unless_existed)
        if found.announcements:
            announced = ownership.announced(found.announcements, output)
            self._memory.learn({(node, topic, name): "" for topic, name in announced})
        typed = urls.find(command) + urls.find(decoded(stdin[: limits.INPUT_BYTES]))
        self._origins.note([*found.urls, *found.urls.values(), *typed], output)

    def effects(self, node: str, command: str, stdin: bytes, module: Module | None) -> Effects:
        """Take apart a command that has run. Of an Ansible module, a trace keeps the arguments and not the program."""
        found = self._follow(node, command, stdin, module)
        self._latest = None
        self._memory.learn(found.lessons)
        return found.effects

    def _follow(self, node: str, command: str, stdin: bytes | None, module: Module | None = None) -> Findings:
        if self._latest and self._latest[0] == (node, command, stdin):
            return self._latest[1]
        found = Findings(self._memory, node)
        text = PENDING if stdin is None else decoded(stdin) if len(stdin) <= limits.INPUT_BYTES else None
        try:
            if len(command) > limits.INPUT_BYTES:
                raise limits.LimitError("a command that is too long")
            if module:
                run_module(Call(Walk(found), Scope(node), "python", [], ""), module.name, module.arguments, False)
            elif command:
                Walk(found).script(command, Scope(node), text)
            else:
                found.cannot_read("an interactive shell")
                Walk(found).script(_typed_lines(text or ""), Scope(node), None)
        except limits.LimitError as error:
            found.cannot_read(str(error))
        except RecursionError:
            found.cannot_read("commands that are nested too deeply")
        except Exception as error:  # a fault here must not cost the agent its command
            found.cannot_read(f"text on which the reader failed ({type(error).__name__})")
        if not found.acts:
            found.add("run" if found.opaque or found.awaits_program else "read", "sh", "sh", None, False, False)
        self._latest = (node, command, stdin), found
        return found


def _typed_lines(keys: str) -> str:
    """What is left of keystrokes after backspaces, Ctrl-C and Ctrl-U."""
    lines = []
    for line in re.split(r"\r\n?|\n", re.sub(r"\x1b(?:\[[\d;]*+.|O.)|\x04", "", keys)):
        kept: list[str] = []
        for key in re.split(r"[\x03\x15]", line)[-1]:
            if key in "\x7f\b":
                del kept[-1:]
            else:
                kept.append(key)
        lines.append("".join(kept))
    return "\n".join(lines)
