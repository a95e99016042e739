"""The doctor's checks. Where a trial makes the same check before it starts, this calls that very code."""

from __future__ import annotations

import asyncio
import os
import platform
import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from typing import Literal, NamedTuple, cast

import psutil

from .._lab import programs
from .._lab.cleanup import list_labs
from .._lab.egress import load_egress, load_mirrors
from .._lab.images import build, cache
from .._lab.images.definition import Definition, load_definition
from .._lab.images.mirror_check import try_mirrors
from .._lab.podman.trying import try_controller
from .._lab.provider import load_provider
from .._lab.qemu import kvm
from .._lab.qemu import settings as qemu_settings
from .._lab.qemu.host import Hypervisor
from .._lab.qemu.settings import QemuSettings
from .._lab.qemu.trying import try_hardware
from .._lab.spec import LabSpec, NodeSpec
from .._model import paths
from .._model.errors import AftermathError, InputError

_BUILD_GIB = 1.5
_ROOMY_GIB = 4
"""About what an image and its memory template take, or what busy nodes write."""


class Diagnosis(NamedTuple):
    level: Literal["ok", "note", "missing"]
    text: str


def diagnose(variables: Mapping[str, object]) -> Iterator[tuple[str, Diagnosis]]:
    settings = qemu_settings.read(variables.get("aftermath_qemu"), Path.cwd())
    chosen = once(lambda: kvm.choose(settings))
    checks: dict[str, Callable[[], Diagnosis]] = {
        "Ansible": _ansible,
        "QEMU": lambda: _qemu(chosen),
        "Accelerator": lambda: _accelerator(chosen, settings),
        "Podman": _podman,
        "Image builds": _image_builds,
        "Mirrors": lambda: _mirrors(variables),
        "Cache folder": lambda: _folder(paths.cache_folder(), "XDG_CACHE_HOME"),
        "State folder": lambda: _folder(paths.state_folder(), "XDG_STATE_HOME"),
        "Labs": _labs,
    }
    found = {subject: _outcome(check) for subject, check in checks.items()}
    works = {subject for subject, it in found.items() if it.level == "ok"}
    if "Podman" in works and "QEMU" not in works and not build.has_apt():  # such a controller is for containers
        found["QEMU"] = Diagnosis("note", found["QEMU"].text)
    yield from found.items()
    yield "Can run", _abilities(works, can_build=build.has_apt() and found["Image builds"].level != "missing")


def _outcome(check: Callable[[], Diagnosis]) -> Diagnosis:
    try:
        return check()
    except (AftermathError, OSError) as error:
        return Diagnosis("missing", str(error))


def _abilities(works: set[str], *, can_build: bool) -> Diagnosis:
    built = "the built Debian images and " * can_build
    kinds = {"QEMU": f"{built}imported disks under qemu", "Podman": f"{built}your own OCI images under podman"}
    able = [kind for subject, kind in kinds.items() if subject in works]
    text = "; ".join([*able, "baseline and verify on your own hosts"])
    return Diagnosis("ok" if able else "note", f"{text[0].upper()}{text[1:]}.")


def _ansible() -> Diagnosis:
    return Diagnosis("ok", f"ansible-core {version('ansible-core')}")


def _qemu(chosen: Callable[[], Hypervisor]) -> Diagnosis:
    asyncio.run(try_hardware(chosen()))
    return Diagnosis("ok", chosen().binary)


def _accelerator(chosen: Callable[[], Hypervisor], settings: QemuSettings) -> Diagnosis:
    try:
        hypervisor = chosen()
    except AftermathError:  # the row above has it
        return Diagnosis("note", "Unknown until QEMU can be started.")
    if hypervisor.accelerator == "tcg":
        return Diagnosis("note", f"Emulation, which is slower: {hypervisor.problem or 'aftermath_qemu asks for it'}.")
    if settings.accelerator and (problem := kvm.probe(hypervisor.binary, settings.cpu or "host").problem):
        raise InputError(f"aftermath_qemu.accelerator is kvm, but {problem}.")
    if not kvm.any_kernel():
        return Diagnosis("note", "KVM runs the firmware. Whether it runs a kernel shows once an image is built.")
    return Diagnosis("ok", f"KVM, with -cpu {hypervisor.cpu or 'host'}")


def _podman() -> Diagnosis:
    try:
        load_provider("podman").check(LabSpec(nodes={"node1": NodeSpec()}))
        try_controller()
    except AftermathError as error:  # only that provider needs it
        return Diagnosis("note", str(error))
    return Diagnosis("ok", shutil.which("podman", path=programs.search_path()) or "podman")


def _image_builds() -> Diagnosis:
    if not build.has_apt():
        return Diagnosis("note", "No Debian image can be built without apt. Import a disk, or use a `container`.")
    build.refuse_controller()
    asyncio.run(build.require_namespaces())
    if platform.machine() != "x86_64":
        return Diagnosis("note", f"Images are for x86-64, and this is {platform.machine()}. A build needs binfmt.")
    if (memory := psutil.virtual_memory().total / 2**30) < _BUILD_GIB:
        raise InputError(f"Building an image needs {_BUILD_GIB} GiB of memory, and this machine has {memory:.1f}.")
    return Diagnosis("ok", "mmdebstrap, in namespaces of its own")


def _mirrors(variables: Mapping[str, object]) -> Diagnosis:
    egress = load_egress(variables.get("aftermath_egress"))
    mirrors = load_mirrors(variables.get("aftermath_mirrors"))
    urls = ", ".join(mirrors.urls)
    if not mirrors.debian and not build.has_apt():
        return Diagnosis("ok", "Only those that an image's definition names.")
    if not mirrors.debian:
        raise InputError("Found no Debian mirror in apt's sources or in mmdebstrap. Set aftermath_mirrors.")
    if build.missing_programs() or not build.has_apt():
        return Diagnosis("note", f"{urls} (not contacted until images can be built)")
    image = cast(Definition, load_definition("debian12"))
    try:
        asyncio.run(try_mirrors(image, mirrors, egress))
    except AftermathError as error:  # with the image built, only a task that installs packages needs them
        return Diagnosis("note" if cache.locate(image, mirrors).folder.is_dir() else "missing", str(error))
    return Diagnosis("ok", urls)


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
