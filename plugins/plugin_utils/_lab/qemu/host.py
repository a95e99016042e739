"""What the controller offers for running virtual machines."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..._model.errors import InputError
from .. import programs
from ..entries import digest_of
from .settings import VARIABLE, Accelerator, QemuSettings

QEMU = "qemu-system-x86_64"
_ON_RHEL = "/usr/libexec/qemu-kvm"
_CPUINFO = Path("/proc/cpuinfo")


@dataclass(frozen=True)
class Hypervisor:
    """How guests are run here."""

    binary: str
    accelerator: Accelerator
    cpu: str | None = None
    problem: str = ""
    """What is wrong with KVM, if that is why guests are emulated."""

    def options(self, emulated_cpu: str) -> list[tuple[str, str]]:
        if self.accelerator == "kvm":
            return [("-accel", "kvm"), ("-cpu", self.cpu or "host")]
        return [("-accel", "tcg,tb-size=256"), ("-cpu", self.cpu or emulated_cpu)]


def require_qemu(settings: QemuSettings, purpose: str = "The qemu provider (QEMU)") -> str:
    """Return QEMU's path, or refuse a controller that lacks it or its helpers."""
    names = (settings.binary,) if settings.binary else (QEMU, _ON_RHEL)
    binary = next((path for name in names if (path := shutil.which(name, path=programs.search_path()))), "")
    if settings.binary and not binary:
        raise InputError(f"{VARIABLE}.binary: there is no program {settings.binary}.")
    helpers = programs.missing({"qemu-img": "qemu-utils", "setpriv": "util-linux"})
    programs.refuse_missing(({} if binary else {QEMU: "qemu-system-x86"}) | helpers, purpose)
    return os.path.abspath(binary)


def fingerprint(binary: str) -> str:
    """Changes with QEMU, the processor, its microcode and the kernel, since saved machine state depends on them all."""
    program, kernel = os.stat(binary), os.uname()
    first_processor = _CPUINFO.read_text().partition("\n\n")[0]
    keys = ("vendor_id", "cpu family", "model", "stepping", "microcode", "flags")
    processor = [line for line in first_processor.splitlines() if line.startswith(keys)]
    return digest_of(program.st_size, program.st_mtime_ns, processor, kernel.release, kernel.version)
