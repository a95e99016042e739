"""A built image's disk, or the files of a user's own image, as an image in podman's storage."""

from __future__ import annotations

import asyncio
import shutil
from collections.abc import Callable
from pathlib import Path

from ..._model.errors import HarnessError
from .. import programs
from ..entries import digest_of, ensure_entry
from ..images import BuiltImage
from ..images.container import ROOT
from . import engine

# The disk is mounted in a namespace that ends with the script, however that ends.
_IMPORT = """
set -eu -o pipefail
disk=$1 name=$2
shift 2
mkdir "$TMPDIR/root"
unshare --mount sh -ec 'mount -o loop,ro,noload "$0" "$1"
    exec tar -C "$1" --numeric-owner --xattrs --xattrs-include=security.capability --exclude=./lost+found -cf - .' \
    "$disk" "$TMPDIR/root" >"$TMPDIR/root.tar"
"$@" import --quiet --change LABEL=aftermath.image=cache "$TMPDIR/root.tar" "$name"
rm -r "$TMPDIR/root.tar" "$TMPDIR/root"
"""
_IMPORT_ARCHIVE = 'exec "${@:3}" import --quiet --change LABEL=aftermath.image=cache "$1" "$2"'


async def ensure_imported(image: BuiltImage, progress: Callable[[str], None]) -> str:
    """Return its name in podman's storage. A note beside the image says that the import was finished."""
    disk, script = (image.folder / ROOT, _IMPORT_ARCHIVE) if image.container else (image.folder / "root.raw", _IMPORT)
    # An image that was deleted and built again has the same digest, and newer packages.
    version = digest_of(image.digest, disk.stat().st_mtime_ns, script)[:16]
    name, note = f"localhost/aftermath-image:{version}", image.folder / f"podman-{version}"

    async def make(folder: Path) -> None:
        progress(f"Image {image.name}: importing it into podman")
        await _import(script, disk, name, folder)
        (folder / "name").write_text(f"{name}\n")

    if note.is_dir() and not await asyncio.to_thread(
        engine.run, *engine.PODMAN, "images", "-q", f"-f=reference={name}"
    ):
        shutil.rmtree(note, ignore_errors=True)
    await ensure_entry(note, make, lambda: progress(f"Image {image.name}: waiting for another import of it"))
    return name


async def _import(script: str, disk: Path, name: str, scratch: Path) -> None:
    confined = ("unshare", "--pid", "--fork", "--kill-child")
    process = await asyncio.create_subprocess_exec(
        *programs.dying_with_us(*confined, "bash", "-c", script, "import", str(disk), name, *engine.PODMAN),
        env={**engine.environment(), "TMPDIR": str(scratch)},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise HarnessError(f"Cannot import {disk} into podman: {complaint.decode(errors='replace').strip()[-600:]}")
