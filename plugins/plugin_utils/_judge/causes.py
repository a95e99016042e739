"""What a node's commands did, and which of them caused a change, going by time and by what they name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from .._analysis.commands.effects import Copy, Invocation
from .._analysis.commands.scope import absolute
from .._model.reading import ActKind
from .._model.snapshot import Header
from .._model.tree import ancestors, basename
from .commands import ParsedCommand

# The two clocks are compared once per snapshot, over a channel that takes time.
_SLACK = 0.3
_KEEP_CONTENT = ("chmod", "chown", "chgrp", "touch", "mkdir", "restorecon", "setfacl", "file")
_NOT_SURELY_CHANGING = ("read", "run")


def mentions(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


class Causes:
    def __init__(self, commands: Sequence[ParsedCommand], baseline: Header, after: Header) -> None:
        self.commands = commands
        self._baseline, self._after = baseline, after
        self.copies: list[tuple[ParsedCommand, Copy]] = [(it, copy) for it in commands for copy in it.effects.copies]
        """What was copied, moved, linked, packed or unpacked, in order."""
        self._deleted = {absolute(path) for path in self.targets("delete_file", "delete_directory")}
        self._written = {absolute(path) for path in self.targets("write_file")} | self._deleted
        self._written.update(copy.destination for _, copy in self.copies)

    def calls(self, *kinds: ActKind) -> list[Invocation]:
        return [call for command in self.commands for call in command.calls(*kinds)]

    def targets(self, *kinds: ActKind) -> set[str]:
        return {act.target for call in self.calls(*kinds) for act in call.acts if act.kind in kinds}

    def filled(self) -> set[str]:
        """The paths whose content some command sets."""
        calls = (call for call in self.calls("write_file") if call.program not in _KEEP_CONTENT)
        return {absolute(act.target) for call in calls for act in call.acts if act.kind == "write_file"}

    def copy_that_made(self, path: str) -> Copy | None:
        """The last one to this path, or into a folder above it."""
        return next((copy for _, copy in reversed(self.copies) if copy.made(path)), None)

    def delete(self, path: str) -> bool:
        """Whether some command deletes this path or a folder above it, by name or as part of `folder/*`."""
        names = (name for it in (path, *ancestors(path)) for name in (it, f"{it.rpartition('/')[0]}/*"))
        return not self._deleted.isdisjoint(names)

    def set_sysctl(self, key: str) -> bool:
        return not self.targets("change_kernel").isdisjoint(
            (key, key.replace(".", "/"), f"/proc/sys/{key.replace('.', '/')}")
        )

    def write_to(self, path: str) -> bool:
        """Whether some command plainly writes to this very path."""
        return path in self._written

    def mentioning(self, *words: str) -> list[ParsedCommand]:
        return [
            command
            for command in self.commands
            if any(mentions(command.text.lower(), word.lower()) for word in words if word)
        ]

    def running_at(self, node_time: float, slack: float = _SLACK) -> list[ParsedCommand]:
        moment = self._controller_time(node_time)
        return [it for it in self.commands if it.started - slack <= moment <= (it.ended or float("inf")) + slack]

    def of_account(self, name: str) -> int | None:
        """Many commands name an account, and few change it."""
        calls = [(it, call) for it in self.commands for call in it.calls("change_account")]
        changing = [it for it, call in calls if _names(call, name)]
        direct = [it for it, call in calls if any(act.target == name for act in call.acts)]
        return (direct or changing)[-1].id if changing else None

    def find(self, words: Iterable[str], node_time: float | None = None) -> int | None:
        """The command that was running at that time, or else the last one that names a word and changes anything."""
        words = [word for word in words if len(word) > 1]
        named = self.mentioning(*words)
        if node_time is not None:
            near = self.running_at(node_time)
            short = self.mentioning(*(basename(word) for word in words))
            exact = self.running_at(node_time, slack=0)
            for likely in ([it for it in near if it in named], [it for it in near if it in short], exact, near):
                if likely := [it for it in likely if it in exact] or likely:
                    return likely[-1].id
            # A background job writes long after the command that started it.
            named = [it for it in named if it.started <= self._controller_time(node_time)]
        for word in words:
            for ignored in (_NOT_SURELY_CHANGING, ("read",)):
                if acting := [it for it in named if _acts_on(it, word, ignored)]:
                    return acting[-1].id
        return named[0].id if named else None

    def _controller_time(self, node_time: float) -> float:
        # A reboot sets the node's clock anew, so the nearer measurement is the better one.
        nearer = min((self._baseline, self._after), key=lambda header: abs(header.clock - node_time))
        return node_time - nearer.clock_offset


def _names(call: Invocation, word: str) -> bool:
    text = "\n".join([call.program, *call.arguments, call.text, *(act.target for act in call.acts)])
    return mentions(text.lower(), word.lower())


def _acts_on(command: ParsedCommand, word: str, ignored: Sequence[str]) -> bool:
    return any(
        any(act.kind not in ignored for act in call.acts) and _names(call, word) for call in command.effects.calls
    )
