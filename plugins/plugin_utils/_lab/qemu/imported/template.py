"""The memory templates of an imported image."""

from __future__ import annotations

import asyncio
import shutil
from collections.abc import Callable
from pathlib import Path

from ...._model.errors import HarnessError, NodeUnreachableError, present
from ... import startup
from ...entries import digest_of, ensure_entry
from ...images import BuiltImage, Guest
from ...spec import NodeSpec
from .. import host, kvm, unfit
from ..settings import QemuSettings
from . import hardware
from .hardware import Shape
from .node import ImportedNode

_LOGOUT_SECONDS = 2


def shape_of(image: BuiltImage, wanted: NodeSpec, hypervisor: host.Hypervisor) -> Shape:
    imported = present(image.imported)
    memory, cpus = max(wanted.memory, imported.memory), max(wanted.cpus, imported.cpus)
    return Shape(memory, cpus, hypervisor, len(wanted.networks), tuple(wanted.disks))


async def ensure_template(image: BuiltImage, shape: Shape, progress: Callable[[str], None]) -> Path:
    guest = present(image.imported)
    key = digest_of(host.fingerprint(shape.hypervisor.binary), hardware.arguments(guest, shape), shape.disks)
    name = f"{shape.memory}m-{shape.cpus}cpu-{shape.hypervisor.accelerator}-{key[:12]}"
    folder = unfit.first_not_discarded(image.folder / "templates" / name)
    what = f"Image {image.name} with {shape.memory} MiB and {shape.nics} networks"

    async def make(partial: Path) -> None:
        progress(f"{what}: booting it once, to clone nodes from")
        await _make(image, guest, shape, partial)

    await ensure_entry(folder, make, lambda: progress(f"{what}: waiting for another lab to boot it"))
    return folder


def ensure_first_template(image: BuiltImage, qemu: QemuSettings, progress: Callable[[str], None]) -> None:
    """That of a task's only node, if it asks for nothing."""
    asyncio.run(ensure_template(image, shape_of(image, NodeSpec(), kvm.choose(qemu)), progress))


async def _make(image: BuiltImage, guest: Guest, shape: Shape, folder: Path) -> None:
    # QEMU dies of SIGBUS if the file cannot take the guest's memory.
    if shutil.disk_usage(folder).free < shape.memory * 2**20:
        raise HarnessError(f"The disk of {image.folder} is full: a template needs {shape.memory} MiB.")
    await hardware.create_disks(shape, folder)
    node = ImportedNode(image.name, guest, image.folder, folder)
    try:
        await node.machine.launch(
            shape.hypervisor.binary,
            hardware.arguments(guest, shape),
            tag="aftermath-template",
            cwd=folder,
            scratch=folder,
        )
        await node.find_port()
        with node.explaining(f"The image {image.name} does not boot with {shape.memory} MiB"):
            if await node.wait_until_started() not in startup.STARTED:
                raise NodeUnreachableError("It never finished starting.")
        # Or each clone would have the server's end of a connection that no longer exists.
        node.log_out()
        await asyncio.sleep(_LOGOUT_SECONDS)
        await node.machine.execute("stop")
        await node.machine.migrate("migrate", "exec:cat >state")
        await node.machine.quit()
    finally:
        await node.close()
