"""An Ethernet switch for one task network. Its ports are socket pairs, so nothing else can reach it."""

from __future__ import annotations

import asyncio
import socket
from typing import cast

_LENGTH_SIZE = 4
_ETHERNET_HEADER = 14
_VLAN_TYPE = b"\x81\x00"
_MAX_BACKLOG = 2**20
_MAX_STATIONS = 4096


class Switch:
    def __init__(self) -> None:
        self._ports: list[_Port] = []
        self._stations: dict[bytes, _Port] = {}

    async def add_port(self) -> socket.socket:
        """Return a new port's far end. Each frame on it follows its length, as QEMU's socket backend has it."""
        near, far = socket.socketpair()
        _, port = await asyncio.get_running_loop().create_connection(lambda: _Port(self), sock=near)
        self._ports.append(port)
        return far

    def close(self) -> None:
        for port in self._ports:
            port.transport.abort()

    def forward(self, origin: _Port, packet: bytes) -> None:
        header = packet[_LENGTH_SIZE : _LENGTH_SIZE + 16]
        if len(header) < _ETHERNET_HEADER:
            return
        destination, source = header[:6], header[6:12]
        vlan = (int.from_bytes(header[14:16]) & 0xFFF if header[12:14] == _VLAN_TYPE else 0).to_bytes(2)
        if len(self._stations) > _MAX_STATIONS:
            self._stations.clear()
        self._stations[source + vlan] = origin
        known = None if destination[0] & 1 else self._stations.get(destination + vlan)
        for port in [known] if known else self._ports:
            if port is not origin:
                port.send(packet)


class _Port(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, switch: Switch) -> None:
        self._switch = switch
        self._partial = b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        data, start = self._partial + data, 0
        while (end := start + _LENGTH_SIZE + int.from_bytes(data[start : start + _LENGTH_SIZE])) <= len(data):
            self._switch.forward(self, data[start:end])
            start = end
        self._partial = data[start:]

    def send(self, packet: bytes) -> None:
        # Like a real switch, drop what a node does not take, so that it cannot stall the others.
        if not self.transport.is_closing() and self.transport.get_write_buffer_size() < _MAX_BACKLOG:
            self.transport.write(packet)
