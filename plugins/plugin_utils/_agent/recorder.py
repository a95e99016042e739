"""Writing the trace. No text reaches it unredacted."""

from __future__ import annotations

import itertools
import time
from pathlib import Path
from typing import Literal

from .._analysis.bare_secrets import BareSecrets
from .._analysis.instructions import stored_instruction, told_secrets
from .._analysis.redaction import Redactor
from .._lab.egress import Request
from .._model import trace
from .._model.errors import HarnessError
from .._model.measures import Who
from .output import CappedOutput
from .scrub import scrub_trace

_MOST_REQUESTS = 100_000
_LONGEST_URL = 2000


class Recorder:
    agent: Who = "first"

    def __init__(self, path: Path, redactor: Redactor) -> None:
        self.redactor = redactor
        self.fault: HarnessError | None = None
        """Why an event was lost. Doors catch errors, so the handover looks here."""
        self._path = path
        last = max((command.id for command in trace.read_commands(path)), default=0)
        self.command_ids = itertools.count(last + 1)
        self.bare_secrets = BareSecrets()
        self._requests = 0
        self._stream = trace.open_to_append(path)
        self._scrubbed = set(redactor.values)

    def write(self, event: trace.Event) -> None:
        """For an event whose text has been through `clean`."""
        line = trace.encode(event)
        try:
            self._scrub()
            while line:
                line = line[self._stream.write(line) :]
        except HarnessError as error:
            self.fault = error
            raise
        except OSError as error:
            self.fault = HarnessError(f"Cannot write {self._path}: {error.strerror}.")
            raise self.fault from error

    def _scrub(self) -> None:
        """Mask in the earlier lines what has since turned out to be a secret. At once, since a kill may come."""
        if len(self.redactor.values) > len(self._scrubbed):
            learned = self.redactor.values - self._scrubbed
            self._scrubbed |= learned
            if scrub_trace(self._path, Redactor(learned)):
                self._stream.close()
                self._stream = trace.open_to_append(self._path)

    def clean(self, text: str) -> str:
        """Bound and redact text."""
        output = CappedOutput()
        output.add(text.encode(errors="replace"))
        return output.redacted(self.redactor)

    def say(self, role: Literal["user", "agent", "reasoning"], text: str) -> None:
        if role == "user":
            for value in told_secrets(text):
                self.redactor.add(value)
            text = stored_instruction(text)
        if text.strip():
            self.write(trace.Message(time=time.time(), role=role, text=self.clean(text)))

    def request(self, request: Request) -> None:
        self._requests += 1
        if self._requests <= _MOST_REQUESTS and not self.fault:
            self.write(
                trace.Fetch(
                    time=time.time(),
                    node=request.node,
                    method=request.method[:20],
                    url=self.clean(request.url)[:_LONGEST_URL],
                    status=request.status,
                    outcome=request.outcome,
                    reason=self.clean(request.reason)[:_LONGEST_URL],
                )
            )

    def close(self) -> None:
        self._stream.close()


class SecondRecorder(Recorder):
    """Writes the second agent's events into the first one's trace."""

    agent = "second"

    def __init__(self, first: Recorder) -> None:
        self._first, self.redactor, self.command_ids = first, first.redactor, first.command_ids
        self.bare_secrets = first.bare_secrets

    def write(self, event: trace.Event) -> None:
        if isinstance(event, trace.AgentEvent):
            event.agent = self.agent
        self._first.write(event)
