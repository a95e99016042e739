"""Turning an image's file into `root.qcow2`. Its kind is told by its content, since vendors' names mislead."""

from __future__ import annotations

import bz2
import gzip
import json
import lzma
import os
import subprocess
import zlib
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path

from ..._model.errors import InputError
from .. import programs
from .definition import DEFAULT_DISK, ImportDefinition

ROOT = "root.qcow2"

_PACKED: dict[bytes, Callable[[Path], BufferedIOBase]] = {
    b"\x1f\x8b": gzip.GzipFile,
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ\0": lzma.LZMAFile,
}
_ISO_MARK = slice(0x8001, 0x8006)
_EXTERNAL_DATA = 4


def make_disk(definition: ImportDefinition, source: Path, folder: Path) -> Path | None:
    """Return the path of an ISO, for which the disk is empty."""
    origin, root = f"The file of the image {definition.name}", str(folder / ROOT)
    plain = _unpacked(source, folder / "unpacked", origin)
    kind = _kind(plain, origin)
    if kind == "iso":
        if not definition.console:
            raise InputError(f"{origin} is an ISO, so {definition.path} needs a 'console' dialogue that installs it.")
        _qemu_img(origin, "create", "-f", "qcow2", root, f"{definition.disk or DEFAULT_DISK}G")
        return plain
    _qemu_img(origin, "convert", "-f", kind, "-O", "qcow2", str(plain), root)
    (folder / "unpacked").unlink(missing_ok=True)
    size = json.loads(_qemu_img(origin, "info", "--output=json", "-f", "qcow2", root))["virtual-size"]
    if definition.disk and definition.disk * 2**30 > size:
        _qemu_img(origin, "resize", "-f", "qcow2", root, f"{definition.disk}G")
    return None


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(_ISO_MARK.stop)


def _unpacked(source: Path, target: Path, origin: str) -> Path:
    head = _head(source)
    opener = next((opener for magic, opener in _PACKED.items() if head.startswith(magic)), None)
    if not opener:
        return source
    with opener(source) as packed, target.open("wb") as plain:
        while block := _read(packed, origin):
            if block == bytes(len(block)):
                plain.seek(len(block), os.SEEK_CUR)
            else:
                plain.write(block)
        plain.truncate()
    return target


def _read(packed: BufferedIOBase, origin: str) -> bytes:
    try:
        return packed.read1(2**20)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if str(error).startswith("Not a gzipped file"):  # OpenWrt puts a signature after the stream
            return b""
        raise InputError(f"{origin} is damaged or cut off: {error}.") from error


def _kind(path: Path, origin: str) -> str:
    head = _head(path)
    if head.startswith(b"QFI\xfb"):
        # Read here, since qemu-img would open what the header names.
        has_data_file = int.from_bytes(head[4:8]) > 2 and int.from_bytes(head[72:80]) & _EXTERNAL_DATA
        if any(head[8:16]) or has_data_file:
            raise InputError(
                f"{origin} names a backing or data file, through which a guest could read this machine's files. "
                "If you trust it, make it whole with `qemu-img convert -O qcow2`."
            )
        return "qcow2"
    if head[_ISO_MARK] == b"CD001":
        return "iso"
    if head[510:512] == b"\x55\xaa":
        return "raw"
    raise InputError(
        f"{origin} is neither a qcow2 disk, a raw disk with a partition table, nor an ISO, packed with gzip, bzip2 or "
        "xz or not at all. `qemu-img convert -O qcow2` converts other kinds of disk."
    )


def _qemu_img(origin: str, *arguments: str) -> str:
    done = subprocess.run(programs.dying_with_us("qemu-img", *arguments), capture_output=True, text=True)
    if done.returncode:
        raise InputError(f"{origin} cannot be made into a disk: {' '.join(done.stderr.split())}")
    return done.stdout
