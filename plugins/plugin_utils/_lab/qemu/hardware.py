"""A node's virtual hardware, as QEMU's arguments.

QEMU runs in the template's folder and names its files relatively, so no path needs escaping.
"""

from __future__ import annotations

import asyncio
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..._model.errors import HarnessError
from ..management import MANAGEMENT, PROXY
from .host import Hypervisor

CHANNEL_PORT = "aftermath-channel"
# Plugging a device into a clone needs no template of its own, but doubles the time of its launch. So the first network
# of a task, which most nodes have, is in the template, and further networks and disks are plugged in.
NIC_SLOTS = range(6, 24)
DISK_SLOTS = range(24, 32)

_TEMPLATE_MACS = ("52:54:00:00:00:01", "52:54:00:00:00:02")
_KERNEL_ARGUMENTS = (
    "root=/dev/vda rw console=ttyS0 TERM=dumb quiet systemd.show_status=1 net.ifnames=0 "
    # Quicker under emulation, and tolerant of a controller that is too busy to keep time.
    "mitigations=off nokaslr cryptomgr.notests no_timer_check nowatchdog random.trust_cpu=on 8250.nr_uarts=1"
)


@dataclass(frozen=True)
class Shape:
    """What a template and its clones must have in common."""

    memory: int
    cpus: int
    hypervisor: Hypervisor
    networked: bool = False


def arguments(
    shape: Shape,
    *,
    clone: bool,
    macs: Sequence[str] = _TEMPLATE_MACS,
    proxy: Path | None = None,
    forked_disk: Path | None = None,
) -> list[str]:
    """For a networked clone, the caller adds the netdev `eth1`. A fork is a clone that takes nothing of a template."""
    emulated = shape.hypervisor.accelerator == "tcg"
    # A clone maps the template's memory privately, and writes its disk to a file that QEMU unlinks at once.
    share, snapshot = ("off", "on") if clone else ("on", "off")
    memory, disk = f"file,id=ram,size={shape.memory}M,mem-path=ram,share={share}", "disk.qcow2"
    if forked_disk:
        memory, disk = f"ram,id=ram,size={shape.memory}M", str(forked_disk).replace(",", ",,")
    options = [
        ("-machine", "pc,memory-backend=ram,usb=off,vmport=off"),
        *shape.hypervisor.options("qemu64,+rdrand,-svm"),
        ("-smp", str(shape.cpus)),
        ("-m", str(shape.memory)),
        ("-object", f"memory-backend-{memory}"),
        ("-rtc", "base=utc,clock=host"),
        ("-kernel", "../../kernel"),
        ("-initrd", "initrd"),
        ("-append", _KERNEL_ARGUMENTS + " -- emulated" * emulated),
        ("-drive", f"if=none,id=root,file={disk},format=qcow2,cache=unsafe,discard=unmap,snapshot={snapshot}"),
        ("-device", "virtio-blk-pci,drive=root,addr=3,werror=stop,rerror=stop"),
        ("-device", "virtio-serial-pci,addr=4,max_ports=3"),
        ("-device", f"virtserialport,chardev=channel,id=channel,name={CHANNEL_PORT}"),
        ("-device", "virtserialport,chardev=watcher,id=watcher"),
        ("-netdev", f"user,id=management,restrict=on,ipv6=off,net={MANAGEMENT.network}{forward_to(proxy)}"),
        ("-device", f"virtio-net-pci,netdev=management,addr=5,mac={macs[0]},romfile="),
    ]
    if shape.networked:
        options.append(("-device", f"virtio-net-pci,netdev=eth1,addr={NIC_SLOTS[0]:x},mac={macs[1]},romfile="))
    if clone:
        options.append(("-incoming", "defer"))
    elif shape.networked:
        options.append(("-netdev", "hubport,id=eth1,hubid=0"))
    return [word for option in options for word in option]


async def create_disk(folder: Path, *words: str) -> None:
    process = await asyncio.create_subprocess_exec(
        "qemu-img", "create", "-q", "-f", "qcow2", *words, cwd=folder, stderr=asyncio.subprocess.PIPE
    )
    _, complaint = await process.communicate()
    if process.returncode:
        raise HarnessError(f"Cannot make a disk in {folder}: {complaint.decode(errors='replace').strip()}")


def forward_to(proxy: Path | None) -> str:
    if proxy is None:
        return ""
    relay = shlex.join([sys.executable, "-I", "-S", str(Path(__file__).with_name("relay.py")), str(proxy.absolute())])
    return f",guestfwd=tcp:{PROXY}-cmd:{relay.replace(',', ',,')}"
