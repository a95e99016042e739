"""The doctor's checks. Where a trial makes the same check before it starts, this calls that very code."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple

from .._lab import programs
from .._lab.cleanup import list_labs
from .._lab.egress import load_egress, load_mirrors
from .._lab.images import build
from .._lab.provider import load_provider
from .._lab.qemu import host
from .._lab.spec import LabSpec, NodeSpec
from .._model import paths
from .._model.errors import AftermathError, InputError

_ROOMY_GIB = 4
"""About what an image and its memory template take, or what busy nodes write."""


class Diagnosis(NamedTuple):
    level: Literal["ok", "note", "missing"]
    text: str


def diagnose() -> Iterator[tuple[str, Diagnosis]]:
    checks: dict[str, Callable[[], Diagnosis]] = {
        "Ansible": _ansible,
        "QEMU": _qemu,
        "Accelerator": _accelerator,
        "Podman": _podman,
        "Image builds": _image_builds,
        "Mirrors": _mirrors,
        "Cache folder": lambda: _folder(paths.cache_folder(), "XDG_CACHE_HOME"),
        "State folder": lambda: _folder(paths.state_folder(), "XDG_STATE_HOME"),
        "Labs": _labs,
    }
    for subject, check in checks.items():
        try:
            yield subject, check()
        except (AftermathError, OSError) as error:
            yield subject, Diagnosis("missing", str(error))


def _ansible() -> Diagnosis:
    return Diagnosis("ok", f"ansible-core {version('ansible-core')}")


def _qemu() -> Diagnosis:
    load_provider("qemu").check(LabSpec(nodes={"node1": NodeSpec()}))
    return Diagnosis("ok", shutil.which(host.QEMU, path=programs.search_path()) or host.QEMU)


def _podman() -> Diagnosis:
    try:
        load_provider("podman").check(LabSpec(nodes={"node1": NodeSpec()}))
    except InputError as error:  # only that provider needs it
        return Diagnosis("note", str(error))
    return Diagnosis("ok", shutil.which("podman", path=programs.search_path()) or "podman")


def _accelerator() -> Diagnosis:
    if host.missing_programs():
        return Diagnosis("note", "Unknown until QEMU is installed.")
    if not os.path.exists("/dev/kvm"):
        why = "there is no /dev/kvm. Turn on virtualisation in the firmware, or nested virtualisation in the hypervisor"
    elif not os.access("/dev/kvm", os.R_OK | os.W_OK):
        why = "you may not open /dev/kvm. Join the group that owns it, usually kvm"
    else:
        kernel = next(paths.cache_folder().glob("images/[!.]*/vmlinuz"), None)
        if host.accelerator(kernel) == "kvm":
            return Diagnosis("ok", "KVM" if kernel else "KVM runs the firmware. The first lab will try it on a kernel.")
        why = "no guest makes progress on this /dev/kvm"
    return Diagnosis("note", f"Emulation, which is slower: {why}.")


def _image_builds() -> Diagnosis:
    programs.refuse_missing(build.missing_programs(), "Building an image")
    asyncio.run(build.require_namespaces())
    return Diagnosis("ok", "mmdebstrap, in namespaces of its own")


def _mirrors() -> Diagnosis:
    load_egress()
    return Diagnosis("ok", f"{', '.join(load_mirrors().urls)} (not contacted)")


def _folder(folder: Path, variable: str) -> Diagnosis:
    existing = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write in {existing}. Point {variable} at a folder of your own.")
    free = shutil.disk_usage(existing).free / 2**30
    if free < _ROOMY_GIB:
        return Diagnosis("note", f"{folder} has only {free:.1f} GiB free. Make room, or set {variable}.")
    return Diagnosis("ok", f"{folder}, {free:.0f} GiB free")


def _labs() -> Diagnosis:
    labs = list_labs()
    if dead := sum(not lab.live for lab in labs):
        return Diagnosis("note", f"{dead} dead. Run `aftermath gc`.")
    return Diagnosis("ok", f"{len(labs)} live")
