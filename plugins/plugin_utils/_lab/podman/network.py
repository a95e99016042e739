"""A lab's networks. Each is a bridge in a nameless namespace, which has no link to the controller and ends with us."""

from __future__ import annotations

import asyncio
import ctypes
import itertools
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from ..._model.errors import HarnessError
from ..management import MANAGEMENT, PROXY_HOST, PROXY_PORT
from . import engine

_CLONE_NEWNET = 0x40000000


class Network:
    def __init__(self) -> None:
        # Only a thread that ends here enters the namespace.
        with ThreadPoolExecutor(1) as thread:
            self._namespace, self._socket = thread.submit(_new_namespace).result()
        self._ports = itertools.count()
        self._server: asyncio.Server | None = None
        self._relays: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        await self._ip(
            "link add switch type bridge mcast_snooping 0", "link set switch addrgenmode none", "link set switch up"
        )

    async def serve_proxy(self, proxy: Path) -> None:
        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._relays.add(relay := asyncio.create_task(_relay(reader, writer, proxy)))
            relay.add_done_callback(self._relays.discard)

        await self._ip(f"address add {PROXY_HOST}/{MANAGEMENT.network.prefixlen} dev switch")
        self._socket.bind((PROXY_HOST, PROXY_PORT))
        self._server = await asyncio.start_server(accept, sock=self._socket)

    async def plug(self, pid: int, interface: str, mac: str, *, up: bool) -> str:
        """Return the switch's port. The cable goes with the namespace of that process."""
        port = f"port{next(self._ports)}"
        await self._ip(
            f"link add {port} type veth peer name {interface} address {mac} netns {pid}",
            f"link set {port} addrgenmode none",
            f"link set {port} master switch{' up' * up}",
        )
        return port

    async def set_port(self, port: str, *, up: bool) -> None:
        await self._ip(f"link set {port} {'up' if up else 'down'}")

    async def close(self) -> None:
        if self._server:
            self._server.close()
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)
        self._socket.close()
        os.close(self._namespace)

    async def _ip(self, *commands: str) -> None:
        script = " && ".join(f"ip {command}" for command in commands)
        enter = ("nsenter", f"--net=/proc/{os.getpid()}/fd/{self._namespace}")
        await asyncio.to_thread(engine.run, *enter, "sh", "-c", script)


def _new_namespace() -> tuple[int, socket.socket]:
    """Return a handle on it, and a socket in it."""
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNET):
        raise HarnessError(f"Cannot make a network namespace: {os.strerror(ctypes.get_errno())}.")
    return os.open("/proc/thread-self/ns/net", os.O_RDONLY), socket.socket()


async def _relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, proxy: Path) -> None:
    ends = [writer]
    try:
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_unix_connection(proxy)
            ends.append(far_writer)
            sending = asyncio.create_task(_copy(reader, far_writer))
            try:
                await _copy(far_reader, writer)
            finally:
                sending.cancel()
    finally:
        for end in ends:
            end.close()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(2**16):
            writer.write(data)
            await writer.drain()
    with suppress(OSError):
        writer.write_eof()
