"""A command in an SSH session.

The command travels on standard input, so that neither the login shell nor sudo's log sees it. A shell around it marks
where its output starts and ends: the session's own end says nothing, since background jobs hold it open, and 255 can be
an exit status as well as a lost connection.
"""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from shlex import quote

from ..._model.errors import InputError, NodeUnreachableError, present
from ..channel.client import MAX_COMMAND
from ..programs import SYSTEM_PATH
from ..provider import DisconnectedError, Process, Stream
from .connection import Connection

_START_SECONDS = 120
_KILLED = 137
# One line without `!`, which any login shell passes on. It skips a password that sudo did not ask for.
_BOOTSTRAP = """/bin/sh -c 'while IFS= read -r s; do case $s in ": aftermath;"*) eval "$s"; exit;; esac; done'"""
_BECOME = {None: "", "sudo": "sudo -H -n ", "doas": "doas -n "}
_WRAPPER = (
    ": aftermath; {naming}c=$(printf %b_ {command}); cd ~root || cd /; umask 022; export PATH={path}:$PATH; "
    "if [ -r /proc/$$/stat ]; then read -r _ _ _ _ _ s _ </proc/$$/stat; "
    # dropbear gives a command no session of its own, so there a variable tells which processes are the command's.
    "n=; [ -r /proc/$s/comm ] && read -r n </proc/$s/comm; "
    "case $s$n in 0|1init|1procd|*dropbear*) s=$$; export SSH_JOB={mark};; esac; "
    'else s=$(ps -o sid= -p $$ 2>/dev/null) || s=$$; fi; printf "\\001%s%010d" {mark} $s; '
    'printf "\\001%s%010d" {mark} 0 >&2; shell=/bin/sh; [ -x /bin/bash ] && shell=/bin/bash; "$shell" -c "${{c%_}}"; '
    's=$?; printf "\\001%s%010d" {mark} $s; printf "\\001%s%010d" {mark} $s >&2\n'
)
# The kernel tells a watcher of each new name.
_NAMING = "printf {} 2>/dev/null >/proc/self/comm; "
_NUMBER_SIZE = 10
_KILL = """
command -v pkill >/dev/null && pkill -KILL -s {0}
for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" && set -- ${{line##*) }} && [ "$4" = {0} ] && kill -KILL "${{line%% *}}"
done 2>/dev/null
for file in $(grep -ls SSH_JOB={1} /proc/[0-9]*/environ); do
    file=${{file%/*}} && kill -KILL "${{file##*/}}"
done 2>/dev/null
"""


class SshProcess(Process):
    def __init__(self, name: str, session: asyncio.subprocess.Process, run: Callable[[str], Awaitable[object]]) -> None:
        """`run` runs another command on the node."""
        self._name, self._session, self._run = name, session, run
        self._mark = secrets.token_hex(8)
        self._unread: asyncio.Queue[tuple[Stream, bytes] | None] = asyncio.Queue(16)
        self._session_id: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
        self._status: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
        self._complaint = b""
        self._killer: asyncio.Task[None] | None = None
        self.life = asyncio.create_task(self._follow())
        """Lasts while a background job holds the session, whose output is discarded so that the job does not die."""

    @classmethod
    async def start(
        cls, name: str, connection: Connection, command: str, run: Callable[[str], Awaitable[object]], label: str
    ) -> SshProcess:
        text, target = command.encode(errors="surrogateescape"), connection.target
        if b"\0" in text or len(text) > MAX_COMMAND:
            raise InputError(f"A command can be {MAX_COMMAND} bytes long, and cannot contain a NUL character.")
        asks = target.become == "sudo" and target.become_password
        session = await connection.session(("sudo -H -S -p '' " if asks else _BECOME[target.become]) + _BOOTSTRAP)
        process = cls(name, session, run)
        escaped = quote(command.replace("\\", "\\\\").replace("\n", "\\n"))
        naming = _NAMING.format(quote(f"am:{label}")) if label else ""
        script = _WRAPPER.format(naming=naming, command=escaped, mark=process._mark, path=SYSTEM_PATH)
        try:
            await process.write(
                ((f"{target.become_password}\n" if asks else "") + script).encode(errors="surrogateescape")
            )
            if not await asyncio.wait_for(asyncio.shield(process._session_id), _START_SECONDS):
                await process.life
                raise NodeUnreachableError(process._why_it_never_started())
        except TimeoutError:
            process.life.cancel()
            raise NodeUnreachableError(process._why_it_never_started()) from None
        except asyncio.CancelledError:
            process.kill()
            raise
        return process

    async def write(self, data: bytes) -> None:
        stdin = present(self._session.stdin)
        with suppress(ConnectionError):
            stdin.write(data)
            await stdin.drain()

    async def close_stdin(self) -> None:
        present(self._session.stdin).close()

    async def output(self) -> AsyncIterator[tuple[Stream, bytes]]:
        while not (self._status.done() and self._unread.empty()) and (item := await self._unread.get()):
            yield item
        await self.wait()

    async def wait(self) -> int:
        status = await asyncio.shield(self._status)
        if status is None:
            raise DisconnectedError(f"{self._name} went down while the command was running.")
        return status

    def kill(self) -> None:
        if not (self._status.done() or self._killer):
            self._killer = asyncio.create_task(self._kill())
            while not self._unread.empty():
                self._unread.get_nowait()

    def _why_it_never_started(self) -> str:
        said = " ".join(self._complaint.decode(errors="replace").split())[-300:]
        return f"{self._name} did not start a shell as root. {said}".strip()

    async def _kill(self) -> None:
        with suppress(NodeUnreachableError):
            if session_id := await self._session_id:
                await self._run(_KILL.format(session_id, self._mark))
        self._end(_KILLED)
        self.life.cancel()

    def _end(self, status: int | None) -> None:
        for future, value in ((self._session_id, None), (self._status, status)):
            if not future.done():
                future.set_result(value)
        with suppress(asyncio.QueueFull):
            self._unread.put_nowait(None)

    async def _follow(self) -> None:
        stdout, stderr = present(self._session.stdout), present(self._session.stderr)
        try:
            status, _ = await asyncio.gather(self._read("stdout", stdout), self._read("stderr", stderr))
            if not self._killer:
                self._end(status)
            await self.close_stdin()
            await asyncio.gather(_discard(stdout), _discard(stderr), self._session.wait())
        finally:
            if not (self._killer and self._session_id.done()):
                self._end(None)
            with suppress(ProcessLookupError):
                self._session.kill()

    async def _read(self, stream: Stream, reader: asyncio.StreamReader) -> int | None:
        """Pass on what lies between the two marks, and return the number after the second."""
        mark, pending, started = b"\1" + self._mark.encode(), b"", False
        size = len(mark) + _NUMBER_SIZE
        while data := await reader.read(2**17):
            pending += data
            while True:
                place = _place_of(mark, pending)
                before, pending = pending[:place], pending[place:]
                if started and before and not self._killer:
                    await self._unread.put((stream, before))
                elif not started and stream == "stderr":
                    self._complaint = (self._complaint + before)[-1000:]
                if len(pending) < size:
                    break
                digits, pending = pending[len(mark) : size], pending[size:]
                number = int(digits) if digits.isdigit() else None
                if started:
                    return number
                started = True
                if stream == "stdout":
                    self._session_id.set_result(number)
        return None


def _place_of(mark: bytes, content: bytes) -> int:
    """Where the mark starts, or else may start once more has come."""
    if (place := content.find(mark)) >= 0:
        return place
    place = content.rfind(mark[:1], -len(mark))
    return place if place >= 0 and mark.startswith(content[place:]) else len(content)


async def _discard(reader: asyncio.StreamReader) -> None:
    while await reader.read(2**17):
        pass
