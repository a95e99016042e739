"""What the controller offers for running virtual machines."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Literal

from ..._model.files import write_atomically
from ..._model.paths import cache_folder
from .. import programs
from ..entries import digest_of

QEMU = "qemu-system-x86_64"

Accelerator = Literal["kvm", "tcg"]


def missing_programs() -> dict[str, str]:
    return programs.missing({QEMU: "qemu-system-x86", "qemu-img": "qemu-utils", "setpriv": "util-linux"})


def fingerprint() -> str:
    """Changes with QEMU and with the processor, since saved machine state depends on both."""
    binary = os.stat(shutil.which(QEMU) or QEMU)
    first_processor = Path("/proc/cpuinfo").read_text().partition("\n\n")[0]
    model = [line for line in first_processor.splitlines() if line.startswith(("model", "flags"))]
    return digest_of(binary.st_size, binary.st_mtime_ns, model)


def accelerator(kernel: Path | None = None) -> Accelerator:
    """`kvm` if a guest really makes progress under it: some controllers have a /dev/kvm on which none ever does.

    Without a `kernel` to try, the answer rests on the firmware alone, unless an earlier call has left a better one.
    """
    if not os.access("/dev/kvm", os.R_OK | os.W_OK) or not shutil.which(QEMU):
        return "tcg"
    note = cache_folder() / "accelerator"
    key = digest_of(fingerprint(), Path("/proc/sys/kernel/random/boot_id").read_text())
    noted = note.read_text(errors="replace").split() if note.is_file() else []
    if noted in ([key, "kvm"], [key, "tcg"]):
        return "kvm" if noted[1] == "kvm" else "tcg"
    works = _run_under_kvm(["-boot", "reboot-timeout=0"], seconds=3) is not None
    if works and kernel is None:
        return "kvm"
    if works:
        console = _run_under_kvm(["-kernel", str(kernel), "-append", "console=ttyS0 quiet panic=-1"], seconds=8)
        works = b"Unable to mount root" in (console or b"")
    answer: Accelerator = "kvm" if works else "tcg"
    write_atomically(note, f"{key} {answer}\n")
    return answer


def accelerator_by_any_kernel() -> Accelerator:
    """An imported image's own kernel is out of reach, so try that of a built image, if there is one."""
    return accelerator(next(iter(sorted(cache_folder().glob("images/[!.]*/vmlinuz"))), None))


def _run_under_kvm(arguments: list[str], seconds: float) -> bytes | None:
    """The console's text, if a guest without a disk gets as far as giving up."""
    command = [QEMU, "-accel", "kvm", "-cpu", "host", "-m", "256", "-nodefaults", "-no-user-config", "-no-reboot"]
    command += ["-display", "none", "-serial", "stdio", *arguments]
    try:
        return subprocess.run(
            programs.dying_with_us(*command), stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds, check=True
        ).stdout
    except (subprocess.TimeoutExpired, subprocess.CalledProcessError):
        return None
