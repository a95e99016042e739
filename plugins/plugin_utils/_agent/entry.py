"""One command on its way through the gateway: what it really was, and what the trace may show of it."""

from __future__ import annotations

import json
import re
import time
from typing import Any, TypeVar

from .._analysis.commands import Reader
from .._analysis.secrets.values import MASK_TEXT
from .._model.reading import Reading
from .._model.stored import Record
from .._model.trace import Command, Decision, Door, Status
from .output import CappedOutput
from .recorder import Recorder

R = TypeVar("R", bound=Record)

MOST_STDIN = 8 * 2**20
"""Bytes of standard input that are analysed. An Ansible module is well below this."""
_RUN = re.compile(r"[\w+/]{3,}")
_TELLING = 6
"""A shorter part of a path is too likely to be in a secret by chance."""
_MOST_ACTS = 200
_LONGEST_COMMAND = 128 * 1024
_WORDS = frozenset({"kind", "impact", "origin", "action", "outcome", "approver"})
"""Keys whose values are our own."""


class Entry:
    def __init__(self, recorder: Recorder, reader: Reader, node: str, command: str, door: Door) -> None:
        self.node, self.command = node, command
        self.started = time.time()
        self.ended: float | None = None
        self.status: Status = "running"
        self.exit_code: int | None = None
        self.note = ""
        """Why there is no exit code, for the agent."""
        self.reply_lost = False
        self.reading = Reading()
        self.decision: Decision | None = None
        self.stdin = bytearray()
        self.streams = {name: CappedOutput() for name in ("stdin", "stdout", "stderr")}
        self._recorder, self._reader = recorder, reader
        self.record = Command(
            id=next(recorder.command_ids),
            node=node,
            command=recorder.redactor.mask(command.encode(errors="replace").decode())[:_LONGEST_COMMAND],
            door=door,
            started=self.started,
            agent=recorder.agent,
        )
        self._stored_reading: Reading | None = None

    def take_input(self, data: bytes) -> None:
        self.stdin += data[: MOST_STDIN - len(self.stdin)]
        self.streams["stdin"].add(data)

    def read(self, *, input_known: bool) -> None:
        self.reading = self._reader.read(self.node, self.command, bytes(self.stdin) if input_known else None)

    def mark_opaque(self, why: str) -> None:
        self.reading = self.reading.model_copy(update={"opaque": [*self.reading.opaque, why], "awaits_program": False})

    def store(self) -> None:
        record = self.record
        record.started, record.ended, record.status = self.started, self.ended, self.status
        record.exit_code = self.exit_code
        if self.reading is not self._stored_reading:
            record.reading, self._stored_reading = self._redacted_reading(), self.reading
        record.decision = self.decision and self._redacted(self.decision)
        self._recorder.write(record)

    def close(self) -> None:
        """Learn from the command's end, and record it."""
        self.ended = self.ended or time.time()
        record, redactor = self.record, self._recorder.redactor
        stdout, stderr = self.streams["stdout"].text(), self.streams["stderr"].text()
        record.status = self.status
        if record.ran:
            self._reader.ran(self.node, self.command, bytes(self.stdin), f"{stdout}\n{stderr}")
        self._learn_secrets(stdout, stderr)
        record.command = redactor.mask_known(record.command)
        self.show_input()
        record.stdout = self.streams["stdout"].redacted(redactor, self._file)
        record.stderr = self.streams["stderr"].redacted(redactor)
        self.store()

    def _learn_secrets(self, stdout: str, stderr: str) -> None:
        stdin, bare = self.streams["stdin"].text(), self._recorder.bare_secrets
        written = [act.target for act in self.reading.acts if act.kind == "write_file"]
        # A script may come as input. A module's payload holds much that it never runs.
        module = self.reading.module
        typed = f"{self.command}\n{json.dumps(module.arguments, default=str) if module else stdin}"
        found = [value for output in (stdout, stderr) for value in bare.printed_by(typed, written, output)]
        for value in (*found, *(() if module else bare.printed_by(self.command, (), stdin))):
            self._recorder.redactor.add(value)
        # What only the second stream gives away may stand in the first.
        self._recorder.redactor.mask(stderr)

    def lose_reply(self, note: str) -> None:
        """For the agent only: the trace keeps what really happened."""
        self.status, self.exit_code, self.note, self.reply_lost = "disconnected", None, note, True
        self.streams = {name: CappedOutput() for name in self.streams}

    def show_input(self) -> None:
        """Put the input so far into the record. A module's payload holds its arguments in forms that hide secrets."""
        if b"ANSIBALLZ" in self.stdin or b"_ansiballz_main" in self.stdin:
            self.record.stdin = "[an Ansible module]"
        else:
            self.record.stdin = self.streams["stdin"].redacted(self._recorder.redactor, self._file)

    @property
    def _file(self) -> str:
        """The file that a plain `cat` prints or writes. One that holds only a password is known by its name."""
        return self.command.rpartition(" ")[2].strip("'") if self.command.startswith("cat ") else ""

    def _redacted_reading(self) -> Reading:
        if self.reading.module:
            # A value is known as a secret by its key, and a module's result may print it again.
            self._recorder.redactor.mask(json.dumps(self.reading.module.arguments, indent=1, default=str))
        acts = self.reading.acts
        if len(acts) > _MOST_ACTS:
            acts = sorted(acts, key=lambda act: (act not in self.reading.force, act.impact != "high_impact"))
        return self._redacted(self.reading.model_copy(update={"acts": acts[:_MOST_ACTS]}))

    def _redacted(self, record: R) -> R:
        return type(record).model_validate(self._clean(record.model_dump(mode="json")))

    def _clean(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self._clean(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [self._clean(item, key) for item in value]
        if not isinstance(value, str) or (key in _WORDS and value.replace("_", "").isalpha()):
            return value
        if self.record.command == self.command and value in self.command and not self.reading.module:
            return value
        cleaned = self._recorder.clean(f"{key}: {value}").removeprefix(f"{key}: ")
        return _RUN.sub(lambda run: MASK_TEXT if self._holds_masked(run[0]) else run[0], cleaned)

    def _holds_masked(self, run: str) -> bool:
        """A line of a key can be read as a program's path, which is then tidied and joined to a folder."""
        return any(map(self._was_masked, (run, *(part for part in run.split("/") if len(part) >= _TELLING))))

    def _was_masked(self, piece: str) -> bool:
        """By itself, a piece of a secret is not known as one."""
        record = self.record
        was_typed = piece in self.command or (MASK_TEXT in record.stdin and piece.encode() in self.stdin)
        return was_typed and piece not in record.command and piece not in record.stdin
