"""File transfers. The node's own SFTP server does the work, and each request that opens or changes a file is policed
and recorded as the shell command with the same effect."""

from __future__ import annotations

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import suppress

from asyncssh import constants as fx
from asyncssh.packet import Byte, PacketDecodeError, SSHPacket, String, UInt32
from asyncssh.sftp import SFTPAttrs, SFTPError

from ..._lab.provider import Process
from ..entry import Entry
from ..execution import Sink
from ..gateway import Gateway, RefusedError

_SERVER = """for server in /usr/lib/openssh /usr/libexec/openssh /usr/lib/ssh /usr/libexec; do
    [ -x "$server/sftp-server" ] && exec "$server/sftp-server"
done
echo "The node has no SFTP server." >&2; exit 127"""
_LARGEST_PACKET = 2**20
_VERSION = 3
# The number of paths that a request starts with, and the command for it.
_CHANGES: dict[int | bytes, tuple[int, str]] = {
    fx.FXP_REMOVE: (1, "rm"),
    fx.FXP_MKDIR: (1, "mkdir"),
    fx.FXP_RMDIR: (1, "rmdir"),
    fx.FXP_RENAME: (2, "mv"),
    fx.FXP_SYMLINK: (2, "ln -s"),
    b"posix-rename@openssh.com": (2, "mv"),
    b"hardlink@openssh.com": (2, "ln"),
}


class Transfers:
    def __init__(self, gateway: Gateway, node: str, sink: Sink) -> None:
        self._gateway, self._node, self._sink = gateway, node, sink
        self._unanswered: dict[int, tuple[int | bytes, Entry]] = {}
        self._open: dict[bytes, Entry] = {}
        self._paths: dict[Entry, str] = {}

    async def relay(self, requests: AsyncIterator[bytes]) -> int:
        """Return the server's exit status."""
        server = await self._gateway.start_transfers(self._node, _SERVER)
        forwarding = asyncio.create_task(self._forward(requests, server))
        try:
            with suppress(PacketDecodeError):
                async for packet in _packets(self._stdout(server)):
                    self._note_reply(SSHPacket(packet))
                    await self._sink("stdout", String(packet))
                return await server.wait()
            return 1
        finally:
            forwarding.cancel()
            server.kill()
            for entry in self._paths:
                self._gateway.end(entry)

    async def _stdout(self, server: Process) -> AsyncIterator[bytes]:
        async for stream, data in server.output():
            if stream == "stdout":
                yield data
            else:
                await self._sink(stream, data)

    async def _forward(self, requests: AsyncIterator[bytes], server: Process) -> None:
        try:
            with suppress(PacketDecodeError, SFTPError):
                async for packet in _packets(requests):
                    if refusal := await self._police(SSHPacket(packet)):
                        status = UInt32(fx.FX_PERMISSION_DENIED) + String(refusal) + String("")
                        await self._sink("stderr", f"aftermath: {refusal}\n".encode(errors="replace"))
                        await self._sink("stdout", String(Byte(fx.FXP_STATUS) + packet[1:5] + status))
                    else:
                        await server.write(String(packet))
        finally:
            await server.close_stdin()

    async def _police(self, packet: SSHPacket) -> str | None:
        """Return why the request must not reach the node, if it must not."""
        kind: int | bytes
        kind, number = packet.get_byte(), packet.get_uint32()
        if kind == fx.FXP_EXTENDED:
            kind = packet.get_string()
        if kind in (fx.FXP_READ, fx.FXP_WRITE, fx.FXP_CLOSE):
            handle = packet.get_string()
            if entry := (self._open.pop if kind == fx.FXP_CLOSE else self._open.get)(handle, None):
                self._unanswered[number] = kind, entry
                if kind == fx.FXP_WRITE:
                    packet.get_uint64()
                    entry.take_input(packet.get_string())
            return None
        if not (spelt := self._spell(kind, packet)):
            return None
        try:
            entry = await self._gateway.begin(self._node, spelt[0])
        except RefusedError as error:
            return str(error)
        if entry.status != "running":
            self._gateway.end(entry)
            return entry.note
        self._unanswered[number], self._paths[entry] = (kind, entry), spelt[1]
        return None

    def _spell(self, kind: int | bytes, packet: SSHPacket) -> tuple[str, str] | None:
        """The command for a request, and the path that it is about."""
        if kind in _CHANGES:
            count, program = _CHANGES[kind]
            paths = [_path(packet) for _ in range(count)]
            return " ".join([program, *paths]), paths[-1]
        if kind == fx.FXP_OPEN:
            path, flags = _path(packet), packet.get_uint32()
            writes = flags & (fx.FXF_WRITE | fx.FXF_CREAT | fx.FXF_TRUNC)
            return f"cat {'>> ' if flags & fx.FXF_APPEND else '> ' if writes else ''}{path}", path
        if kind == fx.FXP_FSETSTAT:
            entry = self._open.get(packet.get_string())
            if entry and entry.command.startswith("cat >"):
                return None  # part of the upload
            path = self._paths[entry] if entry else '"$FOLDER"'
        elif kind in (fx.FXP_SETSTAT, b"lsetstat@openssh.com"):
            path = _path(packet)
        else:
            return None
        wanted = SFTPAttrs.decode(packet, _VERSION)
        programs = [
            *([] if wanted.size is None else [f"truncate -s {wanted.size}"]),
            *([] if wanted.uid is None else [f"chown {wanted.uid}:{wanted.gid}"]),
            *([] if wanted.permissions is None else [f"chmod {wanted.permissions & 0o7777:o}"]),
        ]
        return "; ".join(f"{program} {path}" for program in programs or ["touch"]), path

    def _note_reply(self, packet: SSHPacket) -> None:
        reply, number = packet.get_byte(), packet.get_uint32()
        if reply == fx.FXP_VERSION or number not in self._unanswered:
            return
        request, entry = self._unanswered.pop(number)
        if reply == fx.FXP_HANDLE:
            self._open[packet.get_string()] = entry
        elif reply == fx.FXP_DATA:
            entry.streams["stdout"].add(packet.get_string())
        elif reply == fx.FXP_STATUS:
            if packet.get_uint32() not in (fx.FX_OK, fx.FX_EOF) and not entry.streams["stderr"].size:
                entry.streams["stderr"].add(packet.get_string() or b"Failure")
            if request not in (fx.FXP_READ, fx.FXP_WRITE) and self._paths.pop(entry, None) is not None:
                entry.status, entry.exit_code = "exited", int(entry.streams["stderr"].size > 0)
                self._gateway.end(entry)


def _path(packet: SSHPacket) -> str:
    path = packet.get_string().decode(errors="replace")
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


async def _packets(stream: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    buffer = bytearray()
    async for data in stream:
        buffer += data
        while len(buffer) >= 4:
            end = 4 + int.from_bytes(buffer[:4])
            if end > _LARGEST_PACKET:
                raise PacketDecodeError("too long")
            if len(buffer) < end:
                break
            packet = bytes(buffer[4:end])
            del buffer[:end]
            yield packet
