"""The way to a host: the controller's network, and any bastion. Silence is the host's only if the way works."""

from __future__ import annotations

import asyncio
import os
import re
import shlex
import signal
import socket
import subprocess
from contextlib import suppress

from ..._model.errors import HarnessError, InputError, NodeHiddenError, present
from .target import SshTarget

_LOGIN_SECONDS = 60
_REFUSAL_SECONDS = 1
_NEW_KEY = re.compile(r"Host key verification failed|host key mismatch|man-in-the-middle attacks\..*Permission denied")
_ANSWERED = re.compile(r"Permission denied \(|Too many authentication failures|Unable to negotiate|sudo|as root")
_HUNG_UP = re.compile(r"closed by remote host|Read from remote host|Received disconnect|send disconnect|not responding")
_QUIET = re.compile(r"^-([46AaCfGgKkMNnsTtVvXxYy]*)q+")


def has_new_key(said: str) -> bool:
    return bool(_NEW_KEY.search(said))


def refuse_new_key(name: str, said: str) -> None:
    if has_new_key(said):
        raise NodeHiddenError(
            f"{name} answers with another SSH host key than before, which Aftermath does not trust. "
            "Check the new key on the host's console before you put it in known_hosts."
        )


class Way:
    def __init__(self, target: SshTarget) -> None:
        """Make it while the host still answers: it notes the route that the controller takes then."""
        self._target = target
        self._settings = _settings_of([target.program, *target.options, "--", target.host])
        self._is_direct = not {"proxyjump", "proxycommand"} & self._settings.keys()
        self._hop = self._hop_command()
        self._source = self._source_address() if self._is_direct else None
        self.endpoint = _endpoint(self._settings)
        self._hop_settings = _settings_of(self._hop) if self._hop else {}
        self.bastion = _endpoint(self._hop_settings) if self._hop else None
        """The host and port of the last one."""
        self.is_agents = False
        """The bastion is itself a node that the agent works on, so its failure excuses nothing."""

    @property
    def telling_options(self) -> list[str]:
        """For ssh, so that a ProxyCommand with the customary `-q` says when its bastion hangs up."""
        line = self._settings.get("proxycommand", "")
        return ["-o", f"ProxyCommand={line.replace(' -q ', ' ', 1)}"] if self._hop and " -q " in line else []

    async def fault(self) -> str | None:
        """What is wrong with the way, if anything."""
        if self._hop and not self.is_agents:
            refusal = await _try_hop(self._hop)
            if "Permission denied" in (refusal or "") and self._shares_a_login():
                return None
            return refusal and f"the bastion {self.bastion} does not let us through: {refusal}"
        if self._source and (now := await asyncio.to_thread(self._source_address)) != self._source:
            return f"the controller has lost its route from {self._source}" + (
                f", and now uses {now}" if now else ", or its name service"
            )
        return None

    def drop_in(self, log: str) -> str | None:
        """Whether a bastion cut the connection. Then two ssh programs complain in the log, and else only one."""
        dropped = self._hop and not self.is_agents and len(_HUNG_UP.findall(log)) > 1
        return f"the bastion {self.bastion} dropped the connection" if dropped else None

    async def require_working(self, name: str, said: str) -> None:
        """Raise `HarnessError` if the way is broken, and `NodeHiddenError` if the host may be well all the same."""
        if fault := await self.fault():
            raise HarnessError(f"{name} cannot be reached, because {fault.rstrip('.')}.")
        refuse_new_key(name, said)
        if not (self._is_direct or self._hop or _ANSWERED.search(said)):
            raise NodeHiddenError(
                f"{name} does not answer, and its ProxyCommand cannot be tested apart from it: {said}"
            )

    def _shares_a_login(self) -> bool:
        """A person has logged in to a bastion that wants a second factor, and ssh goes through that connection."""
        return os.path.exists(self._hop_settings.get("controlpath", ""))

    def _hop_command(self) -> list[str] | None:
        """The ssh that ssh itself runs to get through the bastions. None for a ProxyCommand of another kind."""
        host, port, options = self._settings["hostname"], self._settings["port"], self._target.options
        if jumps := self._settings.get("proxyjump"):
            earlier, _, last = jumps.rpartition(",")
            files = [word[2:] or options[at + 1] for at, word in enumerate(options) if word.startswith("-F")]
            words = [*(["-F", files[-1]] if files else []), *(["-J", earlier] if earlier else [])]
            return [self._target.program, *words, "-W", f"[{host}]:{port}", f"ssh://{last.removeprefix('ssh://')}"]
        tokens = {"h": host, "p": port, "r": self._settings["user"], "n": self._target.host, "%": "%"}
        line = re.sub("%(.)", lambda found: tokens.get(found[1], found[0]), self._settings.get("proxycommand", ""))
        if re.search(r"[$`;|&<>]", line):  # only a shell could tell what it runs
            return None
        with suppress(ValueError):
            words = [os.path.expanduser(word) for word in shlex.split(line.removeprefix("exec "))]
            if words and os.path.basename(words[0]) == "ssh":
                return [loud for word in words if (loud := _QUIET.sub(r"-\1", word)) != "-"]
        return None

    def _source_address(self) -> str | None:
        """It changes when a VPN drops. Connecting a datagram socket sends nothing."""
        host, port = self._settings["hostname"], self._settings["port"]
        with suppress(OSError, UnicodeError):
            for family, kind, _, _, address in sorted(socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)):
                with suppress(OSError), socket.socket(family, kind) as probe:
                    probe.connect(address)
                    return str(probe.getsockname()[0])
        return None


def _settings_of(command: list[str]) -> dict[str, str]:
    """What ssh makes of its options and configuration files. It connects to nothing."""
    done = subprocess.run(
        [command[0], "-G", *command[1:]], stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    settings = {key: value for key, _, value in (line.partition(" ") for line in done.stdout.splitlines())}
    if "hostname" not in settings:
        raise InputError(f"ssh does not accept the host's settings: {' '.join(done.stderr.split())[-300:]}")
    return settings


def _endpoint(settings: dict[str, str]) -> str:
    return f"{settings['hostname']}:{settings['port']}"


async def _try_hop(command: list[str]) -> str | None:
    """Log in to the bastion afresh, and return why that failed."""
    ours = ("-oBatchMode=yes", "-oLogLevel=VERBOSE", "-oControlPath=none")
    process = await asyncio.create_subprocess_exec(
        command[0],
        *ours,
        *command[1:],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    complaint, admitted = f"no login within {_LOGIN_SECONDS} s", False
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(_LOGIN_SECONDS) as patience:
                async for data in present(process.stderr):
                    line = data.decode(errors="replace").strip()
                    complaint = line[-300:] or complaint
                    if "administratively prohibited" in line:
                        return complaint
                    if line.startswith("Authenticated to "):
                        admitted = True
                        patience.reschedule(asyncio.get_running_loop().time() + _REFUSAL_SECONDS)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()
    return None if admitted else complaint
