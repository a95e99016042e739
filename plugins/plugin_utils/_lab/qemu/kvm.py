"""Whether to use KVM. Some controllers have a /dev/kvm on which no guest ever runs, so a guest is tried."""

from __future__ import annotations

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from ..._model.errors import InputError
from ..._model.files import write_atomically
from ..._model.paths import cache_folder
from ..._model.stored import Record
from .. import programs
from ..entries import digest_of
from .host import Hypervisor, fingerprint, require_qemu
from .machine import own_time
from .settings import VARIABLE, QemuSettings

DEVICE = Path("/dev/kvm")
# Under another hypervisor, QEMU can abort on a register that `host` promises and KVM then refuses.
_CPUS = ("host", "host,pmu=off,vmx=off,svm=off", "Haswell-noTSX")
_FIRMWARE_SECONDS, _KERNEL_SECONDS = 3.0, 8.0
# A guest may only have been slow. So stalls are believed when they repeat, and then only for a while.
_STALLS, _BELIEVED_SECONDS = 2, 3600


class Probe(Record):
    cpu: str | None = None
    """The processor model with which a guest ran, if one did."""
    problem: str = ""
    stalls: int = 0
    """How many probes in a row have run out of time."""
    key: str = ""
    at: float = 0


def choose(settings: QemuSettings) -> Hypervisor:
    binary = require_qemu(settings)
    check(settings)
    if settings.accelerator:
        return Hypervisor(binary, settings.accelerator, settings.cpu)
    found = probe(binary, settings.cpu)
    return Hypervisor(binary, "kvm", found.cpu) if found.cpu else Hypervisor(binary, "tcg", settings.cpu, found.problem)


def check(settings: QemuSettings) -> None:
    if settings.accelerator == "kvm" and (problem := _out_of_reach()):
        raise InputError(f"{VARIABLE}.accelerator is kvm, but {problem}.")


def any_kernel() -> Path | None:
    """An imported image's own kernel is out of reach, so the probe boots that of a built image."""
    return min(cache_folder().glob("images/[!.]*/kernel"), default=None)


def probe(binary: str, cpu: str | None) -> Probe:
    """Until an image is built, the answer rests on the firmware alone."""
    if problem := _out_of_reach():
        return Probe(problem=problem)
    note, kernel = cache_folder() / "kvm.json", any_kernel()
    key = digest_of(fingerprint(binary), cpu, bool(kernel), Path("/proc/sys/kernel/random/boot_id").read_text())
    last = Probe()
    with suppress(OSError, ValidationError):
        last = noted if (noted := Probe.model_validate_json(note.read_bytes())).key == key else last
    if last.cpu or (last.stalls >= _STALLS and 0 <= time.time() - last.at < _BELIEVED_SECONDS):
        return last
    found = _try_models(binary, (cpu,) if cpu else _CPUS, kernel)
    stalls = last.stalls + 1 if found.stalls else 0
    write_atomically(note, found.model_copy(update={"key": key, "at": time.time(), "stalls": stalls}).model_dump_json())
    return found


def _out_of_reach() -> str:
    if not DEVICE.exists():
        return f"there is no {DEVICE}. Turn on virtualisation in the firmware, or nested virtualisation in its host"
    if not os.access(DEVICE, os.R_OK | os.W_OK):
        return f"you may not open {DEVICE}. Join the group that owns it, usually kvm"
    return ""


def _try_models(binary: str, cpus: tuple[str, ...], kernel: Path | None) -> Probe:
    failures = []
    for cpu in cpus:
        failure = _try_guest(binary, cpu, ["-boot", "reboot-timeout=0"], _FIRMWARE_SECONDS, b"")
        if kernel and not failure:
            arguments = ["-kernel", str(kernel), "-append", "console=ttyS0 quiet panic=-1"]
            failure = _try_guest(binary, cpu, arguments, _KERNEL_SECONDS, b"Unable to mount root")
        if not failure or failure.stalls:
            return failure or Probe(cpu=cpu)
        failures.append(failure)
    return failures[0]


def _try_guest(binary: str, cpu: str, arguments: list[str], seconds: float, last_words: bytes) -> Probe | None:
    """Return None if a guest without a disk gets as far as giving up."""
    command = [binary, "-accel", "kvm", "-cpu", cpu, "-m", "256", "-nodefaults", "-no-user-config", "-no-reboot"]
    command += ["-display", "none", "-serial", "stdio", *arguments]
    with subprocess.Popen(
        programs.dying_with_us(*command), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        deadline = own_time(process.pid) + seconds
        try:
            while process.poll() is None and own_time(process.pid) < deadline:
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=0.1)
            stalled = process.poll() is None
        finally:
            process.kill()
        console, complaint = process.communicate()
    if not process.returncode and last_words in console:
        return None
    words = " ".join(complaint.decode(errors="replace").split())[-400:].rstrip(".")
    what = f"no guest makes progress on this {DEVICE}" if stalled else f"a guest fails under KVM with -cpu {cpu}"
    return Probe(problem=f"{what}. QEMU says: {words}" if words else what, stalls=int(stalled))
