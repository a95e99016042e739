"""Finding out whether this QEMU has all that a node is made of."""

from __future__ import annotations

import tempfile
from pathlib import Path

from . import hardware
from .host import Hypervisor
from .machine import Machine

_FOR_BOOTING = ("-kernel", "-initrd", "-append")


async def try_hardware(hypervisor: Hypervisor) -> None:
    """Start a node that stays paused, and so needs no image. Raise `HarnessError` with QEMU's words."""
    words = hardware.arguments(hardware.Shape(64, 1, hypervisor, networked=True), clone=False)
    options = [
        word for pair in zip(words[::2], words[1::2], strict=True) if pair[0] not in _FOR_BOOTING for word in pair
    ]
    machine = Machine("a test node")
    with tempfile.TemporaryDirectory(prefix="aftermath-") as name:
        folder = Path(name)
        await hardware.create_disk(folder, "disk.qcow2", "1M")
        try:
            await machine.launch(
                hypervisor.binary, [*options, "-S"], tag="aftermath-doctor", cwd=folder, scratch=folder
            )
            await machine.execute("query-status")
        finally:
            await machine.close()
