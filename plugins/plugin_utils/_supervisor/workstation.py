"""A running workstation. One SSH connection over its channel carries its commands and files, and leads to the doors."""

from __future__ import annotations

import asyncio
import json
import os
import shlex
import socket
import sys
import threading
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import asyncssh

from .._agent.doors import client
from .._lab.egress import EgressSettings, Mirrors
from .._lab.management import PROXY
from .._model.errors import AftermathError, HarnessError
from .client import LabClient
from .order import NODE, Order

WORK = "/work"
_OWN = "/run/aftermath-workstation"
_SERVER = (
    f"mkdir -p /run/sshd {WORK} && exec /usr/sbin/sshd -i -f /dev/null -o AuthorizedKeysFile={_OWN}/key "
    "-o StrictModes=no -o MaxSessions=100 -o 'Subsystem sftp internal-sftp' 2>/dev/null"
)
_OF_THE_CONTROLLER = ("HOME", "PATH")


class Workstation:
    def __init__(self, connection: asyncssh.SSHClientConnection, files: asyncssh.SFTPClient) -> None:
        self.connection, self.files = connection, files
        self.variables = dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), f"http://{PROXY}")
        self.variables |= {"no_proxy": "127.0.0.1", "NO_PROXY": "127.0.0.1", "LANG": "C.UTF-8"}

    async def start(
        self, words: Sequence[str], *, env: Mapping[str, str], folder: str | None = None, user: str | None = None
    ) -> asyncssh.SSHClientProcess[bytes]:
        """The script travels as input, so that no variable's value is in a process list."""
        exports = shlex.join(f"{name}={value}" for name, value in {**self.variables, **env}.items())
        command = ["runuser", "-u", user, "--", *words] if user and user not in ("root", "0") else words
        script = f"{{ export {exports}; cd {shlex.quote(folder or WORK)} && exec {shlex.join(command)}; }} </dev/null\n"
        return await self.connection.create_process("/bin/sh", input=os.fsencode(script), encoding=None)

    async def lead_to(self, doors: Mapping[str, str], handle: int) -> None:
        """The doors' files get the paths, and their servers the ports, that they have on the controller."""
        folder = Path(doors[client.VARIABLE])
        await self.files.makedirs(os.fsencode(folder / "bin"), exist_ok=True)
        for path in filter(Path.is_file, folder.iterdir()):
            await self.files.put(path, os.fsencode(path), preserve=True)
        await self.files.put(client.__file__, f"{_OWN}/client.py")
        program = ["python3", "-I", "-S", f"{_OWN}/client.py", str(folder)]
        server = {"command": "/usr/local/bin/aftermath", "args": ["mcp"]}
        texts = {
            "/usr/local/bin/aftermath": f'#!/bin/sh\nexec {shlex.join(program)} "$@"\n',
            doors["AFTERMATH_MCP_CONFIG"]: json.dumps({"mcpServers": {client.SERVER_NAME: server}}),
            "/etc/ssh/ssh_config": Path(doors["AFTERMATH_SSH_CONFIG"]).read_text(),
        }
        for name, text in texts.items():
            async with self.files.open(name, "w") as file:
                await file.write(text)
        await self.files.chmod("/usr/local/bin/aftermath", 0o755)
        await self.files.symlink(f"{_OWN}/{client.SOCKET_FILE}", os.fsencode(folder / client.SOCKET_FILE))
        await self.connection.forward_remote_path(
            f"{_OWN}/{client.SOCKET_FILE}", f"/proc/self/fd/{handle}/{client.SOCKET_FILE}"
        )
        listed = (line.split() for line in texts["/etc/ssh/ssh_config"].splitlines())
        ports = [int(words[1]) for words in listed if words[:1] == ["Port"]]
        for port in filter(None, [*ports, urlsplit(doors["AFTERMATH_MCP_URL"]).port]):
            await self.connection.forward_remote_port("127.0.0.1", port, "127.0.0.1", port)
        self.variables = {**doors, **self.variables}  # a proxy of the controller's is out of its reach


@asynccontextmanager
async def running(order: Order, doors: Mapping[str, str]) -> AsyncIterator[Workstation]:
    """It also ends with this process."""
    mirrors, egress = Mirrors.model_validate(order.mirrors), EgressSettings.model_validate(order.egress)
    lab = await asyncio.to_thread(
        LabClient.launch, order.spec, order.images, mirrors=mirrors, egress=egress, owner=os.getpid(), label=order.label
    )
    key, (ours, theirs) = asyncssh.generate_private_key("ssh-ed25519"), socket.socketpair()
    with ExitStack() as stack:
        stack.callback(lab.destroy)
        handle = os.open(doors[client.VARIABLE], os.O_PATH)  # a socket's path must be short
        stack.callback(os.close, handle)
        needs = f"test -x /usr/sbin/sshd && command -v python3 && mkdir {_OWN} && cat >{_OWN}/key"
        if (await asyncio.to_thread(lab.run, NODE, needs, key.export_public_key())).status:
            raise HarnessError("The workstation's image needs OpenSSH's server and python3.")
        threading.Thread(target=_serve, args=(lab, theirs), daemon=True).start()
        async with (
            asyncssh.connect(
                NODE, sock=ours, username="root", client_keys=[key], known_hosts=None, config=None
            ) as connection,
            connection.start_sftp_client() as files,
        ):
            station = Workstation(connection, files)
            await station.lead_to(doors, handle)
            if order.folder:
                await files.put(list(order.folder.iterdir()), WORK, recurse=True, preserve=True)
            yield station


def _serve(lab: LabClient, connection: socket.socket) -> None:
    with connection, suppress(AftermathError, OSError), connection.makefile("wb") as sink:
        lab.attach(NODE, _SERVER, connection.fileno(), sink)


def main(order_file: str, *command: str) -> None:
    """Stands for a `command` agent's program on the controller, with its output and its exit status."""
    order = Order.model_validate_json(Path(order_file).read_bytes())
    given = {name: it for name, it in os.environ.items() if not name.startswith("_") and name not in _OF_THE_CONTROLLER}
    os.environ.clear()  # with the agent's marks, the workstation's supervisor would be killed before it can clean up
    os.environ.update(order.environment)
    try:
        sys.exit(asyncio.run(_run(order, given, command)))
    except (AftermathError, asyncssh.Error) as error:
        sys.exit(f"The workstation failed: {error}")


async def _run(order: Order, given: Mapping[str, str], command: Sequence[str]) -> int:
    async def copy(source: asyncssh.SSHReader[bytes], descriptor: int) -> None:
        with open(descriptor, "wb", closefd=False) as target:
            while data := await source.read(2**16):
                target.write(data)
                target.flush()

    async with running(order, given) as station:
        process = await station.start(command, env={})
        await asyncio.gather(copy(process.stdout, 1), copy(process.stderr, 2))
        status = (await process.wait()).returncode
        return 255 if status is None else 128 - status if status < 0 else status
