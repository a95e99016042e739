"""An Ethernet switch for one task network. Its ports are socket pairs, so nothing else can reach it."""

from __future__ import annotations

import asyncio
import socket
from typing import cast

_LENGTH_SIZE = 4
_ETHERNET_HEADER = 14
_TAG_START = _LENGTH_SIZE + 12
_VLAN_TYPE = b"\x81\x00"
_MAX_BACKLOG = 2**20
_MAX_STATIONS = 4096


class Switch:
    def __init__(self) -> None:
        self._ports: list[_Port | _VlanPort] = []
        self._stations: dict[bytes, _Port | _VlanPort] = {}

    def carry(self, vlan: int, network: Switch) -> None:
        """Make this a trunk, on which the other switch's frames travel with a tag."""
        tag = _VLAN_TYPE + vlan.to_bytes(2)
        here, there = _VlanPort(network, tag, adds=False), _VlanPort(self, tag, adds=True)
        here.peer, there.peer = there, here
        self._ports.append(here)
        network._ports.append(there)

    async def add_port(self) -> socket.socket:
        """Return a new port's far end. Each frame on it follows its length, as QEMU's socket backend has it."""
        near, far = socket.socketpair()
        _, port = await asyncio.get_running_loop().create_connection(lambda: _Port(self), sock=near)
        self._ports.append(port)
        return far

    def close(self) -> None:
        for port in self._ports:
            if isinstance(port, _Port):
                port.transport.abort()

    def forward(self, origin: _Port | _VlanPort, packet: bytes) -> None:
        header = packet[_LENGTH_SIZE : _LENGTH_SIZE + 16]
        if len(header) < _ETHERNET_HEADER:
            return
        destination, source = header[:6], header[6:12]
        vlan = _tag_of(packet)
        if len(self._stations) > _MAX_STATIONS:
            self._stations.clear()
        self._stations[source + vlan] = origin
        known = None if destination[0] & 1 else self._stations.get(destination + vlan)
        for port in [known] if known else self._ports:
            if port is not origin:
                port.send(packet)


def _tag_of(packet: bytes) -> bytes:
    """Without its priority. Empty for an untagged frame."""
    tag = packet[_TAG_START : _TAG_START + 4]
    return _VLAN_TYPE + (int.from_bytes(tag[2:]) & 0xFFF).to_bytes(2) if tag.startswith(_VLAN_TYPE) else b""


class _VlanPort:
    """One end of the cable between a trunk and one of its networks."""

    peer: _VlanPort

    def __init__(self, target: Switch, tag: bytes, *, adds: bool) -> None:
        self._target, self._tag, self._adds = target, tag, adds

    def send(self, packet: bytes) -> None:
        if _tag_of(packet) == (b"" if self._adds else self._tag):
            addresses, rest = packet[_LENGTH_SIZE:_TAG_START], packet[_TAG_START:]
            frame = addresses + (self._tag + rest if self._adds else rest[len(self._tag) :])
            self._target.forward(self.peer, len(frame).to_bytes(_LENGTH_SIZE) + frame)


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
