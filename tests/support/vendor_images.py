"""Disks such as a vendor would publish, made from Debian's packages. They stand in for no vendor's system."""

import asyncio
import gzip
import hashlib
import shutil
import struct
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab import programs
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.entries import digest_of, ensure_entry
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder
from support.busybox import built_busybox, install_busybox

HERE = Path(__file__).with_name("vendor")
SECTOR, MIB = 512, 2**20


def cloud_image():
    """Debian 12 with GRUB for BIOS and UEFI, and cloud-init. Root cannot log in, and /tmp is noexec."""
    return _cached("cloud.qcow2", partial(_pack, name="cloud.qcow2"))


def tiny_image():
    """BusyBox on musl, dropbear, and a shell on the console. Like OpenWrt's, it has bytes after its gzip stream."""

    def make(built, work):
        _tiny_root(built, work / "parts/tree")
        _run("mke2fs", "-q", "-t", "ext4", "-L", "root", "-d", work / "parts/tree", work / "root.raw", "64M")
        _write_disk(work, work / "root.raw")
        (work.parent / "tiny.img.gz").write_bytes(gzip.compress((work / "disk.raw").read_bytes(), 1) + b"signature")

    return _cached("tiny.img.gz", make, (HERE / "tiny.sh").read_text(), built_busybox().parent.name)


def disk_of(name):
    """The image that vendor/NAME.yml defines, behind GRUB. Its user admin has the password admin."""
    own = ensure_image(HERE / f"{name}.yml")
    return _cached(f"{name}.qcow2", lambda _, work: _pack(own.folder, work, f"{name}.qcow2"), own.digest)


def take_parts(built, folder):
    """Copy /boot/parts out of a built image."""
    _run("debugfs", "-R", "rdump /boot/parts .", built.folder / "root.raw", cwd=folder)
    return folder / "parts"


@contextmanager
def serving(folder, port=0):
    with ThreadingHTTPServer(("127.0.0.1", port), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def published(disk, definition, more=""):
    with serving(disk.parent) as url, disk.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
        definition.write_text(f"{more}url: {url}/{disk.name}\nchecksum: sha256:{digest}\n")
        yield str(definition)


def _cached(name, make, *inputs):
    built = ensure_image(HERE / "cloud.yml")
    folder = cache_folder() / "tests" / f"{name.partition('.')[0]}-{digest_of(built.digest, inputs)[:12]}"

    async def fill(entry):
        (work := entry / "work").mkdir()
        take_parts(built, work)
        make(built.folder, work)
        shutil.rmtree(work)

    asyncio.run(ensure_entry(folder, fill, lambda: None))
    return folder / name


def _pack(built, work, name):
    _write_disk(work, built / "root.raw")
    _run("qemu-img", "convert", "-f", "raw", "-O", "qcow2", work / "disk.raw", work.parent / name)


def _tiny_root(built, root):
    (root / "lib").mkdir(exist_ok=True)
    (root / "bin/busybox").rename(root / "lib/busybox")
    install_busybox(root / "bin")
    # OpenWrt has programs of its own for these, so they are Debian's.
    for applet in ("init", "ifup", "ifdown", "run-parts"):
        (root / "bin" / applet).symlink_to("../lib/busybox")
    _run("sh", "-eu", HERE / "tiny.sh", built, cwd=root)


def _write_disk(work, root):
    """GRUB's first stage and a partition table, its second stage, an EFI system partition, and the root."""
    parts = work / "parts"
    table = _partition(0xEF, MIB, 4 * MIB) + _partition(0x83, 5 * MIB, root.stat().st_size) + bytes(32)
    head = (parts / "boot.img").read_bytes()[:446] + table + b"\x55\xaa" + (parts / "core.img").read_bytes()
    (work / "disk.raw").write_bytes(head.ljust(MIB, b"\0") + (parts / "esp.img").read_bytes())
    _run("dd", f"if={root}", "of=disk.raw", "bs=1M", "seek=5", "conv=sparse", cwd=work)


def _partition(kind, start, size):
    return struct.pack("<B3xB3xII", 0x80 if kind == 0x83 else 0, kind, start // SECTOR, size // SECTOR)


def _run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, env={"PATH": programs.search_path()}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
