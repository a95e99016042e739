"""The virtual hardware of an imported image. As for a built one, QEMU names its files relatively."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...._model.errors import InputError
from ...images.definition import Guest
from ...management import MANAGEMENT, MANAGEMENT_MAC
from ..hardware import DISK_SLOTS, NIC_SLOTS, create_disk, forward_to
from ..host import Hypervisor

UEFI_CODE, UEFI_VARIABLES = "code.fd", "variables.fd"
# QEMU emulates all of level 3 from version 7.2 on.
_EMULATED_CPUS = {2: "Nehalem,+rdrand", 3: "max,la57=off"}
_OVMF = (
    "/usr/share/OVMF/OVMF_{}_4M.fd",
    "/usr/share/OVMF/OVMF_{}.fd",
    "/usr/share/edk2/ovmf/OVMF_{}.fd",
    "/usr/share/edk2/x64/OVMF_{}.4m.fd",
)


@dataclass(frozen=True)
class Shape:
    """What a template and its clones have in common. Not every system takes devices that are plugged in later."""

    memory: int
    cpus: int
    hypervisor: Hypervisor
    nics: int = 0
    disks: tuple[int, ...] = ()

    @property
    def template_macs(self) -> list[str]:
        return [f"52:54:00:00:01:{number:02x}" for number in range(self.nics)]


def first_boot(guest: Guest, shape: Shape, proxy: Path, installer: Path | None, seed: Path | None) -> list[str]:
    """In the image's folder."""
    options = [*_machine(guest, shape, f"ram,id=ram,size={shape.memory}M", proxy), *_disk("root.qcow2", 3, "off")]
    options += _uefi(guest, ".", "off")
    if installer:  # the firmware gets to it only while the disk is empty
        options.append(("-drive", f"if=none,id=cd,media=cdrom,format=raw,file={str(installer).replace(',', ',,')}"))
        options.append(("-device", "ide-cd,drive=cd,bootindex=2"))
    if seed:
        options.append(("-drive", f"if=none,id=seed,format=raw,readonly=on,file={seed.name}"))
        options.append(("-device", f"virtio-blk-pci,drive=seed,addr={DISK_SLOTS[0]:x}"))
    return [word for option in options for word in option]


def arguments(guest: Guest, shape: Shape, macs: Sequence[str] | None = None, proxy: Path | None = None) -> list[str]:
    """In the template's folder. With `macs` it is a clone, whose caller adds the netdevs `eth1` and up."""
    share, snapshot = ("on", "off") if macs is None else ("off", "on")
    options = _machine(guest, shape, f"file,id=ram,size={shape.memory}M,mem-path=ram,share={share}", proxy)
    options += [*_disk("disk.qcow2", 3, snapshot), *_uefi(guest, "../..", "on")]
    for slot in DISK_SLOTS[: len(shape.disks)]:
        options += _disk(f"disk{slot}.qcow2", slot, snapshot)
    for number, (slot, mac) in enumerate(zip(NIC_SLOTS, macs or shape.template_macs, strict=False), 1):
        options.append(("-device", f"virtio-net-pci,netdev=eth{number},addr={slot:x},mac={mac},romfile="))
        if macs is None:
            options.append(("-netdev", f"hubport,id=eth{number},hubid={number}"))
    if macs is not None:
        options.append(("-incoming", "defer"))
    return [word for option in options for word in option]


def uefi_files() -> tuple[Path, Path]:
    """The firmware's code, and its empty store of variables."""
    for pattern in _OVMF:
        if (code := Path(pattern.format("CODE"))).is_file() and (variables := Path(pattern.format("VARS"))).is_file():
            return code, variables
    raise InputError("An image with `firmware: uefi` needs OVMF. Install ovmf (edk2-ovmf on Fedora and RHEL).")


async def create_disks(shape: Shape, folder: Path) -> None:
    """A template's own, in its folder."""
    disks = [["-F", "qcow2", "-b", "../../root.qcow2", "disk.qcow2"]]
    disks += ([f"disk{slot}.qcow2", f"{size}G"] for slot, size in zip(DISK_SLOTS, shape.disks, strict=False))
    for words in disks:
        await create_disk(folder, *words)


def _machine(guest: Guest, shape: Shape, memory: str, proxy: Path | None) -> list[tuple[str, str]]:
    # QEMU chooses the port, so that no other program can have taken it meanwhile.
    management = f"restrict=on,ipv6=off,net={MANAGEMENT.network},hostfwd=tcp:127.0.0.1:0-{MANAGEMENT.ip}:22"
    return [
        ("-machine", "pc,memory-backend=ram,usb=off,vmport=off"),
        *shape.hypervisor.options(_EMULATED_CPUS[guest.cpu_level]),
        ("-smp", str(shape.cpus)),
        ("-m", str(shape.memory)),
        ("-object", f"memory-backend-{memory}"),
        ("-rtc", "base=utc,clock=host"),
        # Some boot loaders reset the machine if it has no screen.
        ("-device", "VGA,addr=2,vgamem_mb=8"),
        ("-device", "virtio-rng-pci,addr=4"),
        # A kernel that knows this device reseeds itself in each clone.
        ("-device", "vmgenid"),
        ("-netdev", f"user,id=management,{management},dhcpstart={MANAGEMENT.ip}{forward_to(proxy)}"),
        ("-device", f"virtio-net-pci,netdev=management,addr=5,mac={MANAGEMENT_MAC},romfile="),
    ]


def _disk(file: str, slot: int, snapshot: str) -> list[tuple[str, str]]:
    first = ",bootindex=1" if slot not in DISK_SLOTS else ""
    return [
        ("-drive", f"if=none,id=disk{slot},file={file},format=qcow2,cache=unsafe,discard=unmap,snapshot={snapshot}"),
        ("-device", f"virtio-blk-pci,drive=disk{slot},addr={slot:x},werror=stop,rerror=stop{first}"),
    ]


def _uefi(guest: Guest, folder: str, snapshot: str) -> list[tuple[str, str]]:
    flashes = [f"{UEFI_CODE},readonly=on", f"{UEFI_VARIABLES},snapshot={snapshot}"] if guest.firmware == "uefi" else []
    return [("-drive", f"if=pflash,format=raw,file={folder}/{flash}") for flash in flashes]
