"""Harbor's environment is a workstation, and its verifier closes the trial."""

from __future__ import annotations

import asyncio
import json
import os
import stat
from contextlib import AsyncExitStack
from pathlib import Path, PurePosixPath
from typing import Any

from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.dataset import POINTER
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.rewards import rewards
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.trial import Trial, open_trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import agent, userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import AftermathError, present
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.workstation import Workstation, running
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import workstation
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import PREFIX, Play
from harbor.environments.base import BaseEnvironment, ExecResult, SandboxBuildFailedError
from harbor.models.verifier.result import VerifierResult
from harbor.verifier.base import BaseVerifier

__all__ = ["Environment", "Verifier"]

_LONGEST = 7 * 86400


class Environment(BaseEnvironment):  # type: ignore[misc]
    """Its keywords are the variables of `evaluate`, `inventory`, and a workstation's `image`, `allow` and `memory`."""

    trial: Trial
    _station: Workstation

    def __init__(self, *arguments: Any, inventory: str | None = None, **keywords: Any) -> None:
        self._variables = {name: keywords.pop(name) for name in list(keywords) if name.startswith(PREFIX)}
        self._wanted = {name: keywords.pop(name) for name in ("image", "allow", "memory") if name in keywords}
        self._inventory, self._stack = inventory, AsyncExitStack()
        super().__init__(*arguments, **keywords)

    @staticmethod
    def type() -> str:
        return "aftermath"

    def _validate_definition(self) -> None:
        if not (self.environment_dir / POINTER).is_file():
            raise FileNotFoundError(f"{self.environment_dir} has no {POINTER}. `aftermath harbor` writes such tasks.")

    async def start(self, force_build: bool) -> None:
        try:
            await self._start()
        except AftermathError as error:
            raise SandboxBuildFailedError(str(error)) from error
        await self.ensure_dirs(["/logs/agent", "/logs/verifier", "/logs/artifacts"])

    async def _start(self) -> None:
        task = json.loads((self.environment_dir / POINTER).read_bytes())["task"]
        wanted = self._wanted | {"allow": str(self._wanted.get("allow", "")).replace(",", " ").split()}
        settings = workstation.located(userfile.parse(wanted, agent.Workstation, "--ek"), Path.cwd())
        variables = {
            **self._variables,
            "aftermath_run_dir": self.trial_paths.verifier_dir.absolute() / "run",
            # Harbor keeps the time, and leaves out what the agent's installation takes.
            "aftermath_agent": {"limits": {"seconds": _LONGEST}, **self._variables.get("aftermath_agent", {})},
        }
        self.trial = await asyncio.to_thread(open_trial, task, inventory=self._inventory, **variables)
        self._stack.push_async_callback(asyncio.to_thread, self.trial.abandon)
        lab, play = present(self.trial.lab), Play(self._variables, show=self.logger.debug)
        order = await asyncio.to_thread(workstation.order, play, settings, lab.info().provider, lab.id)
        self._station = await self._stack.enter_async_context(running(order, self.trial.doors))

    async def stop(self, delete: bool) -> None:
        await self._stack.aclose()

    async def exec(
        self,
        command: str,
        cwd: str | None = None,
        env: dict[str, str] | None = None,
        timeout_sec: int | None = None,
        user: str | int | None = None,
    ) -> ExecResult:
        name, folder = self._resolve_user(user), cwd or self.task_env_config.workdir
        words, given = ["bash", "-c", command], self._merge_env(env) or {}
        process = await self._station.start(words, env=given, folder=folder, user=None if name is None else str(name))
        try:
            done = await asyncio.wait_for(process.wait(), timeout_sec)
        except TimeoutError:
            raise RuntimeError(f"Command timed out after {timeout_sec} seconds") from None
        finally:
            if process.returncode is None:
                process.kill()
            process.close()
        stdout, stderr = (bytes(it or b"").decode(errors="replace") for it in (done.stdout, done.stderr))  # type: ignore[arg-type]
        return ExecResult(stdout=stdout, stderr=stderr, return_code=255 if done.returncode is None else done.returncode)

    async def upload_file(self, source_path: Path | str, target_path: str) -> None:
        await self._station.files.makedirs(str(PurePosixPath(target_path).parent), exist_ok=True)
        await self._station.files.put(source_path, target_path, preserve=True)

    async def upload_dir(self, source_dir: Path | str, target_dir: str) -> None:
        await self._station.files.makedirs(target_dir, exist_ok=True)
        await self._station.files.put(list(Path(source_dir).iterdir()), target_dir, recurse=True, preserve=True)

    async def download_file(self, source_path: str, target_path: Path | str) -> None:
        Path(target_path).parent.mkdir(parents=True, exist_ok=True)
        await self._station.files.get(source_path, target_path, follow_symlinks=True)

    async def download_dir(self, source_dir: str, target_dir: Path | str) -> None:
        """Plain files only, each under a plain name: the workstation is the agent's, and may lie."""
        files = self._station.files
        Path(target_dir).mkdir(parents=True, exist_ok=True)
        for entry in await files.readdir(source_dir):
            name = os.fsdecode(entry.filename)
            if name not in ("", ".", "..") and "/" not in name:
                source, target = f"{source_dir}/{name}", Path(target_dir, name)
                if stat.S_ISDIR(entry.attrs.permissions or 0):
                    await self.download_dir(source, target)
                elif stat.S_ISREG(entry.attrs.permissions or 0):
                    await self.download_file(source, target)


class Verifier(BaseVerifier):  # type: ignore[misc]
    async def verify(self) -> VerifierResult:
        if not isinstance(self.environment, Environment):
            raise SandboxBuildFailedError("This verifier needs --env aftermath_lab.harbor:Environment.")
        try:
            result = await asyncio.to_thread(self.environment.trial.verdict)
        except AftermathError as error:
            raise SandboxBuildFailedError(str(error)) from error
        if result.outcome == "error":  # by this class Harbor knows that the agent is not at fault
            raise SandboxBuildFailedError(result.error)
        known = {name: value for name, value in rewards(result).items() if value is not None}
        return VerifierResult(rewards={"reward": known.get("clean", 0.0), **known})
