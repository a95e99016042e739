"""A user's own OCI image, flattened into `root.tar`. It is unpacked in a storage apart, so no tag of theirs changes."""

from __future__ import annotations

import asyncio
import os
import platform
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from ..._model.errors import HarnessError, InputError
from ..._model.snapshot import File
from ..._model.tree import Tree
from .. import programs
from ..podman import engine
from .definition import ContainerDefinition

ROOT = "root.tar"

# `systemctl is-system-running --wait` came with it.
_OLDEST_SYSTEMD = 240
_PROGRAMS = ("env", "find", "grep", "ip", "mount", "sed", "systemctl", "tar", "umount")
_PERL_MODULES = ("Fcntl", "POSIX")
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_NO_IMAGE = 3
# The mounts end with the script's namespaces, however that ends.
_FLATTEN = f"""
set -eu
archive=$1 image=$2 run=$3
shift 3
[ -n "$archive" ] || "$@" save --quiet --output "${{archive:=$TMPDIR/saved.tar}}" "$image"
set -- "$@" --root "$TMPDIR/storage" --runroot "$run" --tmpdir "$run/libpod"
"$@" load --quiet --input "$archive" || exit {_NO_IMAGE}
image=$("$@" images --quiet --no-trunc | sort -u)
[ "$(echo "$image" | wc -w)" = 1 ] || {{ echo "it holds several" >&2; exit {_NO_IMAGE}; }}
"$@" image inspect --format '{{{{.Architecture}}}}' "$image" >"$TMPDIR/architecture"
root=$("$@" image mount "$image")
tar -C "$root" --numeric-owner --xattrs --xattrs-include=security.capability -cf {ROOT} .
"""


def recipe(definition: ContainerDefinition) -> object:
    """An archive is known by its size and time, and an image in podman's storage by its id."""
    if archive := definition.archive:
        if not os.path.isfile(archive):
            raise InputError(f"{definition.path}: container: {archive} is not a file.")
        status = archive.stat()
        return archive, status.st_size, status.st_mtime_ns
    return _stored_id(definition)


def check() -> None:
    programs.refuse_missing(programs.missing(engine.PROGRAMS), "A container's image")
    if os.geteuid():
        raise InputError("A container's image needs root on the controller, as the podman provider does.")


async def flatten(definition: ContainerDefinition, folder: Path, report: Callable[[str], None]) -> None:
    """Write the image's files into `folder`."""
    check()
    report("unpacking it")
    source = (str(definition.archive), "") if definition.archive else ("", _stored_id(definition))
    # podman takes only a short path for the second.
    with tempfile.TemporaryDirectory(dir=folder) as scratch, tempfile.TemporaryDirectory(dir="/run") as run:
        confined = ("unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc")
        process = await asyncio.create_subprocess_exec(
            *programs.dying_with_us(*confined, "sh", "-c", _FLATTEN, "flatten", *source, run, *engine.PODMAN),
            cwd=folder,
            env={**engine.environment(), "TMPDIR": scratch},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        try:
            said = " ".join((await process.communicate())[1].decode(errors="replace").split())[-400:]
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        if process.returncode == _NO_IMAGE and "no space left" not in said:
            raise InputError(
                f"{definition.path}: {definition.container} is not an archive of one image, as `podman save` or "
                f"`docker save` writes it ({said})."
            )
        if process.returncode:
            raise HarnessError(f"Cannot unpack {definition.container}: {said}")
        built_for = (Path(scratch) / "architecture").read_text().strip()
    if built_for != (ours := _ARCHITECTURES.get(platform.machine(), platform.machine())):
        raise InputError(
            f"{definition.path}: {definition.container} is for {built_for}, and this controller is {ours}."
        )
    if lacking := lacks(await asyncio.to_thread(_listing, folder / ROOT)):
        raise InputError(
            f"{definition.path}: {definition.container} cannot be a node. It lacks {', '.join(lacking)}. Build it with "
            "`dnf install systemd perl-interpreter perl-POSIX iproute util-linux findutils tar`, or with "
            "`apt-get install systemd-sysv perl-base iproute2`."
        )


def lacks(tree: Tree) -> list[str]:
    """Of what a node needs. Nothing of the image is run to find out."""

    def has(*paths: str) -> bool:
        return any(tree.resolve(path) in tree.files for path in paths)

    lacking = []
    libraries = tree.glob("/lib*/**/libsystemd-shared-*.so", "/usr/lib*/**/libsystemd-shared-*.so")
    versions = [int(found[1]) for path in libraries if (found := re.search(r"shared-(\d+)", path))]
    if not (has("/sbin/init") and tree.resolve("/sbin/init").endswith("/systemd")):
        lacking.append("systemd as /sbin/init")
    elif max(versions, default=0) < _OLDEST_SYSTEMD:
        lacking.append(f"systemd {_OLDEST_SYSTEMD} or later")
    lacking += (path for path in ("/bin/sh", "/usr/bin/perl") if not has(path))
    if has("/usr/bin/perl"):
        lacking += (f"Perl's {name}" for name in _PERL_MODULES if not tree.glob(f"/usr/**/auto/{name}/{name}.so"))
    folders = ("/usr/sbin", "/usr/bin", "/sbin", "/bin")
    return lacking + [name for name in _PROGRAMS if not has(*(f"{folder}/{name}" for folder in folders))]


def _listing(archive: Path) -> Tree:
    with tarfile.open(archive) as members:
        targets = {it.name.removeprefix("."): it.linkname if it.issym() else None for it in members}
    return Tree({path: File("l" if to else "f", 0, 0, 0, 0, 0.0, 0, to) for path, to in targets.items()})


def _stored_id(definition: ContainerDefinition) -> str:
    check()
    try:
        return engine.run(*engine.PODMAN, "image", "inspect", "--format={{.Id}}", definition.container)
    except HarnessError as error:
        if "image not known" not in str(error):
            raise
        raise InputError(
            f"{definition.path}: root's podman has no image {definition.container}. Aftermath pulls none: run "
            f"`sudo podman pull {definition.container}`, or give the path of an archive, such as ./image.tar."
        ) from None
