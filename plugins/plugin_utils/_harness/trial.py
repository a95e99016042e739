"""A trial whose agent is the program that opens it. `evaluate` runs beside that program, and orders the stages."""

from __future__ import annotations

import json
import os
import socket
import tempfile
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from .._agent.tools import Spent
from .._lab import ansible_run
from .._model import userfile
from .._model.errors import HarnessError, InputError
from .._model.result import Result
from .._model.run import RunFolder
from .._supervisor.client import LabClient
from .._trial import folder


class Trial:
    instruction: str
    briefing: str
    """What a model must know beside the instruction."""
    nodes: list[str]
    doors: dict[str, str]
    """The variables that a `command` agent would get."""
    run_dir: Path

    def __init__(self, task: str | Path, variables: Mapping[str, Any], inventory: str | Path | None = None) -> None:
        """Returns when the nodes are prepared. What `lab` does to them until `hand_over` is part of the baseline."""
        agent = variables.get("aftermath_agent") or {}
        if not isinstance(agent, Mapping):
            raise InputError("Here the caller is the agent, so aftermath_agent is a mapping such as {model: NAME}.")
        typed = variables.get("aftermath_run_dir")
        self.run_dir = folder.choose(str(typed) if typed else None, Path.cwd(), f"{Path(task).name}-caller")
        self._was_used = RunFolder(self.run_dir).result_file.exists()
        self.lab: LabClient | None = None
        self.doors = {}
        self._stack, self._stopping = ExitStack(), threading.Event()
        self._failure: object = None
        self._result: Result | None = None
        scratch = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="aftermath-")))
        self._listener = self._stack.enter_context(socket.create_server(str(scratch / "s"), family=socket.AF_UNIX))
        given = {
            **variables,
            "aftermath_task": str(task),
            "aftermath_run_dir": str(self.run_dir),
            "aftermath_agent": {**agent, "agent": "caller", "socket": str(scratch / "s")},
        }
        self._variables = json.dumps(ansible_run.literal(given), default=os.fspath).encode()
        words = [*(["-i", os.fspath(inventory)] if inventory else []), "aftermath.lab.evaluate"]
        self._playbook = threading.Thread(target=self._play, args=(words, Path.cwd(), scratch), daemon=True)
        self._playbook.start()
        prepared = self._next()
        self.lab, self.nodes = LabClient(prepared["lab"]), prepared["nodes"]

    def hand_over(self) -> None:
        """Returns when the baseline is taken and the doors are open."""
        self._connection.close()
        given = self._next()
        self.instruction, self.briefing, self.doors = given["instruction"], given["briefing"], given["doors"]

    def close(self, success: bool | None = None, **spent: float | None) -> dict[str, Any]:
        """End the agent's time, wait for the verdict, and return `result.json`."""
        return self.verdict(success, **spent).model_dump(mode="json")

    def verdict(self, success: bool | None = None, **spent: float | None) -> Result:
        if not self._result:
            for name in spent.keys() - Spent.model_fields.keys():
                raise InputError(f"close: {userfile.unknown('argument', name, Spent.model_fields)}")
            last = userfile.parse(spent, Spent, "close").model_dump() | {"success": success}
            with suppress(OSError):  # a limit, or `finish`, may have ended the agent's time already
                self._connection.sendall(json.dumps(last).encode() + b"\n", socket.MSG_NOSIGNAL)
            self._playbook.join()
            self._stack.close()
            self._result = self._stored()
        return self._result

    def abandon(self) -> None:
        """Without a verdict. Nothing of the lab is left."""
        if self._playbook.is_alive():
            self._stopping.set()
            self._playbook.join()
            if self.lab:
                self.lab.destroy()
        self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.abandon()

    def _play(self, words: list[str], base: Path, scratch: Path) -> None:
        try:
            complaint = ansible_run.run(
                words,
                cwd=base,
                scratch=scratch,
                environment={},
                variables=self._variables,
                is_cancelled=self._stopping.is_set,
            )
            self._failure = complaint and complaint.text
        except Exception as error:
            self._failure = error

    def _next(self) -> dict[str, Any]:
        """What the playbook's next stage has to say."""
        self._listener.settimeout(0.1)
        try:
            while self._playbook.is_alive():
                with suppress(TimeoutError):
                    self._connection = self._stack.enter_context(self._listener.accept()[0])
                    with self._connection.makefile("rb") as stream:
                        return dict(json.loads(stream.readline()))
            raise HarnessError(self._stored().error or "The trial ended before the handover.")
        except BaseException:
            self.abandon()
            raise

    def _stored(self) -> Result:
        run = RunFolder(self.run_dir)
        if not run.result_file.exists() or self._was_used:
            raise (HarnessError if self.lab else InputError)(str(self._failure or "The trial left no result."))
        return Result.read(run.result_file)


def open_trial(task: str | Path, *, inventory: str | Path | None = None, **variables: Any) -> Trial:
    """Start a trial with the variables of `evaluate`, and return when its doors are open."""
    trial = Trial(task, variables, inventory)
    trial.hand_over()
    return trial
