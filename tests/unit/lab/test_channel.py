"""The real daemon and the real client, joined by a raw terminal in place of a virtio port."""

import asyncio
import os
import random
import subprocess
import tty
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.channel import client, wire
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import DisconnectedError, collect
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError

DAEMON = Path(client.__file__).with_name("daemon.pl")


@asynccontextmanager
async def connected(stale=b""):
    near, far = os.openpty()
    tty.setraw(far)
    loop, changed = asyncio.get_running_loop(), asyncio.Event()
    channel = client.Channel("node1", changed.set)
    writer, _ = await loop.connect_write_pipe(lambda: channel, os.fdopen(os.dup(near), "wb", 0))
    loop.add_reader(near, lambda: channel.data_received(os.read(near, 65536)))
    writer.write(stale)
    with subprocess.Popen(["perl", DAEMON, os.ttyname(far)]) as daemon:
        try:
            async with asyncio.timeout(60):
                channel.begin_session()
                while channel.boot_id is None:
                    changed.clear()
                    await changed.wait()
                yield channel, daemon
        finally:
            daemon.kill()
            loop.remove_reader(near)
            writer.abort()
            os.close(near)
            os.close(far)


def run(command, stdin=b"", stale=b"", **options):
    async def scenario():
        async with connected(stale) as (channel, _):
            return await collect(channel.start(command), stdin, **options)

    return asyncio.run(scenario())


def test_streams_and_status_are_separate():
    done = run("echo out; echo err >&2; exit 7")
    assert (done.status, done.stdout, done.stderr) == (7, b"out\n", b"err\n")


def test_a_signal_shows_in_the_status():
    assert run("kill -TERM $$").status == 143


def test_any_bytes_pass_through_beyond_the_window():
    data = random.Random(1).randbytes(3 * wire.WINDOW) + wire.MAGIC + bytes(20)
    assert run("cat", data).stdout == data


def test_stdin_that_is_never_read_is_dropped():
    assert run("exec <&-; sleep 0.2; echo done", bytes(3 * wire.WINDOW)).stdout == b"done\n"


def test_output_is_capped():
    done = run("seq 100000", limit=4)
    assert (done.status, done.stdout, done.truncated) == (0, b"1\n2\n", True)


def test_what_an_earlier_session_left_in_the_stream_is_not_run(tmp_path):
    stale = (
        wire.encode(wire.Kind.SHELL, 1, f"touch {tmp_path}/ran".encode()) + wire.encode(wire.Kind.STDIN, 1, b"abc")[:-2]
    )
    assert run("sleep 0.1; echo fresh", stale=stale).stdout == b"fresh\n"
    assert not (tmp_path / "ran").exists()


def test_a_background_job_that_holds_stdout_survives_and_does_not_hold_up_its_command(tmp_path):
    async def scenario():
        async with connected() as (channel, _):
            job = f"(until [ -e {tmp_path}/go ]; do sleep 0.02; done; seq 99999 && touch {tmp_path}/alive) & echo hi"
            assert (await collect(channel.start(job))).stdout == b"hi\n"
            waiting = f"touch {tmp_path}/go; until [ -e {tmp_path}/alive ]; do sleep 0.02; done"
            assert (await collect(channel.start(waiting))).status == 0

    asyncio.run(scenario())


def test_kill_ends_the_whole_session():
    async def scenario():
        async with connected() as (channel, _):
            process = channel.start("timeout 60 sh -c 'echo $$; exec sleep 60' & wait")
            _, pid = await anext(process.output())
            sleeper = psutil.Process(int(pid))
            process.kill()
            assert await process.wait() == 137
            return sleeper

    sleeper = asyncio.run(scenario())
    _, alive = psutil.wait_procs([sleeper], timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_unread_output_stalls_only_its_own_command(tmp_path):
    async def scenario():
        async with connected() as (channel, _):
            flood = channel.start(f"head -c {4 * wire.WINDOW} /dev/zero; touch {tmp_path}/through")
            assert (await collect(channel.start("sleep 0.5; echo other"))).stdout == b"other\n"
            assert not (tmp_path / "through").exists()
            assert len((await collect(flood)).stdout) == 4 * wire.WINDOW

    asyncio.run(scenario())


def test_a_daemon_that_is_stopped_disconnects_its_commands():
    async def scenario():
        async with connected() as (channel, daemon):
            process = channel.start(f"echo bye; kill {daemon.pid}")
            assert await anext(process.output()) == ("stdout", b"bye\n")
            await process.wait()

    with pytest.raises(DisconnectedError):
        asyncio.run(scenario())


@pytest.mark.parametrize(("command", "complaint"), [("a\0b", "NUL"), ("#" * 2**17, "stdin")], ids=["nul", "long"])
def test_a_command_that_cannot_be_passed_is_refused(command, complaint):
    with pytest.raises(InputError, match=complaint):
        run(command)


def test_the_longest_command_runs():
    assert run("exit 3 #".ljust(client.MAX_COMMAND, "x")).status == 3


def test_the_decoder_skips_a_cut_frame_and_takes_any_split():
    greeting = wire.MAGIC + b"12345678"
    stream = wire.encode(wire.Kind.STDOUT, 1, b"x" * 99)[:30] + greeting + wire.encode(wire.Kind.STDERR, 2, b"new")
    decoder, frames = wire.Decoder(greeting), []
    for byte in stream:
        decoder.feed(bytes([byte]))
        frames += filter(None, [decoder.next_frame()])
    assert frames == [(wire.Kind.STDERR, 2, b"new")]


@pytest.mark.parametrize(
    "header", [wire.HEADER.pack(b"z", 1, 0), wire.HEADER.pack(b"O", 1, 2**31)], ids=["kind", "size"]
)
def test_the_decoder_refuses_what_is_no_frame(header):
    decoder = wire.Decoder(b"hello")
    decoder.feed(b"hello" + header)
    with pytest.raises(wire.GarbledError):
        decoder.next_frame()
