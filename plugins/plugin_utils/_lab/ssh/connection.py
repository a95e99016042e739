"""One shared OpenSSH connection, and the sessions on it."""

from __future__ import annotations

import asyncio
import os
import secrets
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..._model.errors import NodeUnreachableError
from ..._model.files import write_atomically
from .. import programs
from .target import SshTarget
from .way import Way

_LOGIN_SECONDS = 120
_END_SECONDS = 1
_PASSWORD = "_AFTERMATH_SSH_PASSWORD"
# ssh takes the first value that it is given for an option, so these outrank the user's.
_FIXED = ("ControlPersist=no", "RequestTTY=no", "ForwardAgent=no", "ForwardX11=no", "LogLevel=ERROR")
_DEFAULTS = ("ConnectTimeout=20", "ServerAliveInterval=10", "ServerAliveCountMax=6")


class Connection:
    def __init__(self, target: SshTarget, folder: Path, forwards: Sequence[str]) -> None:
        """`folder` is private. `forwards` are values of ssh's `-R`."""
        self.target = target
        self._forwards = forwards
        # A short path without spaces, however the folder is named.
        self._handle = os.open(folder, os.O_PATH)
        self._stem = f"/proc/{os.getpid()}/fd/{self._handle}/ssh-{secrets.token_hex(4)}"
        self._socket = Path(f"{self._stem}.sock")
        self._log = Path(f"{self._stem}.log")
        self._environment = dict(os.environ)
        self._master: subprocess.Popen[bytes] | None = None
        if target.password:
            write_atomically(Path(f"{self._stem}.askpass"), f'#!/bin/sh\nprintf "%s\\n" "${_PASSWORD}"\n')
            os.chmod(f"{self._stem}.askpass", 0o700)
            asking = {"SSH_ASKPASS": f"{self._stem}.askpass", "SSH_ASKPASS_REQUIRE": "force"}
            self._environment |= {_PASSWORD: target.password, **asking}

    @property
    def is_open(self) -> bool:
        return self._master is not None and self._master.poll() is None

    async def last_words(self) -> str:
        """What ssh has said of a connection that may just have ended."""
        if not (master := self._master):
            return ""
        deadline = asyncio.get_running_loop().time() + _END_SECONDS
        with suppress(ProcessLookupError):
            while asyncio.get_running_loop().time() < deadline:
                master.poll()
                os.killpg(master.pid, 0)  # the ssh to a bastion is in its group, and speaks last
                await asyncio.sleep(0.02)
        return self._log.read_text(errors="replace")

    async def open(self, way: Way) -> None:
        """Try once. Raises `NodeUnreachableError` with what ssh said."""
        self.drop()
        forwards = [word for forward in self._forwards for word in ("-R", forward)]
        command = self._command("ControlMaster=yes", "-N", *way.telling_options, *forwards)
        # As it ends, ssh hangs up on the ssh to a bastion, which then may not get to say that the bastion dropped.
        shield = ["nohup"] if way.bastion else []
        with self._log.open("wb") as stream:
            # A reset of the machine may drop it while we wait.
            self._master = master = subprocess.Popen(
                programs.dying_with_us(*shield, *command),
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
            )
        deadline = asyncio.get_running_loop().time() + _LOGIN_SECONDS
        while not self._socket.exists():
            if not self.is_open or asyncio.get_running_loop().time() > deadline:
                with suppress(ProcessLookupError):
                    os.killpg(master.pid, signal.SIGTERM)
                self.drop()
                said = " ".join(self._log.read_text(errors="replace").split())[-400:]
                raise NodeUnreachableError(said or f"The login to {self.target.host} did not complete.")
            await asyncio.sleep(0.02)

    async def session(self, command: str) -> asyncio.subprocess.Process:
        """When the server allows no further session on the shared connection, ssh makes another."""
        pipe = asyncio.subprocess.PIPE
        return await asyncio.create_subprocess_exec(
            *self._command("ControlMaster=no", "-o", "ClearAllForwardings=yes"),
            command,
            env=self._environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )

    def drop(self) -> None:
        if self._master:
            if self._master.returncode is None:  # else its id may be another's by now
                with suppress(ProcessLookupError):
                    os.killpg(self._master.pid, signal.SIGTERM)
            self._master.wait()
            self._master = None
        self._socket.unlink(missing_ok=True)

    def close(self) -> None:
        self.drop()
        os.close(self._handle)

    def _command(self, role: str, *words: str) -> list[str]:
        asking = "NumberOfPasswordPrompts=1" if self.target.password else "BatchMode=yes"
        first = (role, f"ControlPath={self._socket}", asking, *_FIXED)
        ours, defaults = ([word for option in options for word in ("-o", option)] for options in (first, _DEFAULTS))
        return [self.target.program, *ours, *words, *self.target.options, *defaults, "--", self.target.host]
