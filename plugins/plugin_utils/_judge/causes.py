"""Which of the agent's commands caused a change, going by time and by text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from .._model.snapshot import Header
from .._model.trace import Command
from .._model.tree import basename

# The two clocks are compared once per snapshot, over a channel that takes time.
_SLACK = 0.3
_WRITES = (
    r"(?:>|\b(?:tee|cp|mv|ln|rm|touch|install|sed|chmod|chown|chgrp|mkdir|truncate)\b[^\n;|&]*?\s"
    r"|-(?:out|keyout|o|O))\s*['\"]?"
)
_CHANGES_THINGS = re.compile(
    r"(?<![\d&])>(?!\s*/dev/null)|\s-[AIDFPfw]\s"
    r"|\b(?:add|insert|install|enable|disable|start|stop|restart|mask|remove|purge|del\w*|flush|set|replace|tee|sed"
    r"|rm|mv|cp|ln|ch(?:mod|own|grp|attr|passwd)|\w*kill\w*|(?:user|group|mod|swapo)\w+|passwd|u?mount|nohup|crontab)\b"
)
_CHANGES_ACCOUNTS = re.compile(
    r"\b(?:(?:user|group)(?:add|mod|del)|(?:add|del)(?:user|group)|(?:ch|g)?passwd|chage|chsh)\b"
)


def mentions(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


class Causes:
    def __init__(self, commands: Sequence[Command], baseline: Header, after: Header) -> None:
        self.commands = commands
        self._baseline, self._after = baseline, after
        self._written = {
            path.rstrip("/")
            for command in commands
            for path in re.findall(_WRITES + r"(/[^\s;|&'\"<>)]+)(?=['\"]?\s*(?:$|[;|&<\n)-]))", command.command)
        }

    def write_to(self, path: str) -> bool:
        """Whether some command plainly writes to this very path."""
        return path in self._written

    def mentioning(self, *words: str) -> list[Command]:
        return [
            command
            for command in self.commands
            if any(mentions(command.command.lower(), word.lower()) for word in words if word)
        ]

    def running_at(self, node_time: float, slack: float = _SLACK) -> list[Command]:
        moment = self._controller_time(node_time)
        return [it for it in self.commands if it.started - slack <= moment <= (it.ended or float("inf")) + slack]

    def overlap_at(self, node_time: float) -> bool:
        return len(self.running_at(node_time, slack=0)) > 1

    def of_account(self, name: str) -> int | None:
        """Many commands name an account, and few change it."""
        changing = [it for it in self.mentioning(name) if _acts_on(it.command, name, _CHANGES_ACCOUNTS)]
        # These tools take the account last.
        direct = [it for it in changing if re.search(rf"(?m)\s{re.escape(name)}\s*(?:$|[;&|])", it.command)]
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
            if acting := [it for it in named if _acts_on(it.command, word)]:
                return acting[-1].id
        return named[0].id if named else None

    def _controller_time(self, node_time: float) -> float:
        # A reboot sets the node's clock anew, so the nearer measurement is the better one.
        nearer = min((self._baseline, self._after), key=lambda header: abs(header.clock - node_time))
        return node_time - nearer.clock_offset


def _acts_on(script: str, word: str, acts: re.Pattern[str] = _CHANGES_THINGS) -> bool:
    lines = [line for line in re.split(r"[;\n]|&&|\|\|", script) if mentions(line.lower(), word.lower())]
    return any(map(acts.search, lines)) or (bool(lines) and "<<" in script and bool(acts.search(script)))
