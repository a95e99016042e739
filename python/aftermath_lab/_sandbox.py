"""Inspect's sandbox: one for each node of a trial."""

from __future__ import annotations

import asyncio
import errno
import os
import shlex
from pathlib import PurePosixPath
from typing import Any

from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.doors.local import MOST_OUTPUT
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.tools import LONGEST_TIMEOUT
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness import door
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.trial import Trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.cleanup import destroy_lab, list_labs
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import present
from inspect_ai.util import (
    ExecResult,
    OutputLimitExceededError,
    SandboxEnvironment,
    SandboxEnvironmentLimits,
    sandboxenv,
)
from pydantic import BaseModel, Field

_REFUSALS = (errno.ENOENT, errno.EACCES, errno.EISDIR, errno.ENOTDIR)
_NOT_EXECUTABLE = 126
# Inspect brings these when one of its tools first needs them, which is after the baseline.
_OWN = ["/var/tmp/.da7be258e003d428-v*", "/var/tmp/sandbox-services", "/tmp/inspect-editor-*"]
_REASON = "Inspect's own tools."
_NOISE = [
    {"subjects": [*_OWN, *(f"{it}/**" for it in _OWN)], "holds": "records", "reason": _REASON},
    {"kind": "process", "subjects": [f"**{_OWN[0]}**"], "reason": _REASON},
]


class Settings(BaseModel, frozen=True):
    task: str | None = None
    """A sample's metadata can name another, as `aftermath_task`."""
    variables: dict[str, Any] = Field(default_factory=dict)
    inventory: str | None = None

    def __hash__(self) -> int:
        return hash(self.model_dump_json())


@sandboxenv(name="aftermath")
class NodeSandbox(SandboxEnvironment):  # type: ignore[misc]
    def __init__(self, trial: Trial, node: str) -> None:
        super().__init__()
        self.trial, self.node = trial, node

    @classmethod
    def config_deserialize(cls, config: dict[str, Any]) -> Settings:
        return Settings(**config)

    @classmethod
    def default_concurrency(cls) -> int:
        """Overload spoils results."""
        return max((os.cpu_count() or 1) // 2, 1)

    @classmethod
    async def sample_init(cls, task_name: str, config: object, metadata: dict[str, Any]) -> dict[str, NodeSandbox]:
        settings = config if isinstance(config, Settings) else Settings(task=config and str(config))
        variables = settings.variables | {name: it for name, it in metadata.items() if name.startswith("aftermath_")}
        if not (task := variables.pop("aftermath_task", settings.task)):
            raise ValueError("Name a task, as sandbox=('aftermath', TASK) or as aftermath_task in a sample's metadata.")
        own = variables.get("aftermath_noise") or []
        variables["aftermath_noise"] = [*(own if isinstance(own, list) else [own]), *_NOISE]
        trial = await asyncio.to_thread(Trial, task, variables, settings.inventory)
        return {node: cls(trial, node) for node in trial.nodes}

    @classmethod
    async def sample_cleanup(
        cls, task_name: str, config: object, environments: dict[str, Any], interrupted: bool
    ) -> None:
        await asyncio.to_thread(next(iter(environments.values())).as_type(cls).trial.abandon)

    @classmethod
    async def cli_cleanup(cls, id: str | None) -> None:
        for lab in list_labs():
            if lab.id == id or not (id or lab.live):
                await asyncio.to_thread(destroy_lab, lab.id)

    async def exec(
        self,
        cmd: list[str],
        input: str | bytes | None = None,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        user: str | None = None,
        timeout: int | None = None,
        timeout_retry: bool = True,
        concurrency: bool = True,
    ) -> ExecResult[str]:
        words = ["env", "--", *(f"{name}={value}" for name, value in env.items()), *cmd] if env else cmd
        done = await self._run(words, input, user, cwd, timeout)
        stdout, stderr = (it.decode(errors="replace") for it in (done.stdout, done.stderr))
        if done.status == "timeout":
            raise TimeoutError(f"The command was killed after {timeout or LONGEST_TIMEOUT} s.")
        if done.code == _NOT_EXECUTABLE and f"{cmd[0]}: Permission denied" in stderr:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), cmd[0])
        if max(len(done.stdout), len(done.stderr)) > SandboxEnvironmentLimits.MAX_EXEC_OUTPUT_SIZE:
            raise OutputLimitExceededError(SandboxEnvironmentLimits.MAX_EXEC_OUTPUT_SIZE_STR, stdout[-(2**16) :])
        return ExecResult(done.code == 0, done.code, stdout, stderr)

    async def write_file(self, file: str, contents: str | bytes, *, user: str | None = None) -> None:
        script = f"mkdir -p -- {shlex.quote(str(PurePosixPath(file).parent))} && cat >{shlex.quote(file)}"
        _raise_for(await self._run(["sh", "-c", script], contents, user), file)

    async def read_file(self, file: str, text: bool = True, *, user: str | None = None) -> str | bytes:
        most = SandboxEnvironmentLimits.MAX_READ_FILE_SIZE
        content, piece = b"", min(most + 1, MOST_OUTPUT)
        while len(content) <= most:
            first = ["head", "-c", str(piece), "--", file]
            later = ["sh", "-c", f"tail -c +{len(content) + 1} -- {shlex.quote(file)} | head -c {piece}"]
            done = await self._run(later if content else first, None, user)
            _raise_for(done, file)
            content += done.stdout
            if len(done.stdout) < piece and len(content) <= most:
                return content.decode() if text else content
        raise OutputLimitExceededError(SandboxEnvironmentLimits.MAX_READ_FILE_SIZE_STR, None)

    async def _run(
        self,
        words: list[str],
        given: str | bytes | None,
        user: str | None,
        folder: str | None = None,
        timeout: float | None = None,
    ) -> door.Reply:
        """Until the handover it is Inspect that speaks, and not the agent."""
        command = shlex.join(["runuser", "-u", user, "--", *words] if user and user not in ("root", "0") else words)
        command = f"cd -- {shlex.quote(folder)} && {command}" if folder else command
        stdin, seconds = given.encode() if isinstance(given, str) else given or b"", timeout or LONGEST_TIMEOUT
        if self.trial.doors:
            request = {"operation": "exec", "node": self.node, "command": command}
            return await door.send(self.trial.doors, request | {"timeout": min(seconds, LONGEST_TIMEOUT)}, stdin)
        done = await asyncio.to_thread(present(self.trial.lab).run, self.node, command, stdin, seconds)
        return door.Reply(done.status or 0, done.stdout, done.stderr, "timeout" if done.timed_out else "exited")


def _raise_for(done: door.Reply, file: str) -> None:
    if done.code:
        said = done.stderr.decode(errors="replace").strip()
        number = next((it for it in _REFUSALS if said.endswith(os.strerror(it))), errno.EIO)
        raise OSError(number, said if number == errno.EIO else os.strerror(number), file)
