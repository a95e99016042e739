"""Building a Debian image with mmdebstrap.

The build has its own user, mount and process namespaces. So it needs no root, and when its first process dies the
kernel removes all its other processes, its mounts and its half-built tree.
"""

from __future__ import annotations

import asyncio
import os
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..._model.errors import HarnessError, InputError, present
from .. import programs
from ..egress import EgressSettings, Mirrors, Proxy
from . import keys
from .definition import Definition

_HERE = Path(__file__).parent
# For the small initramfs that configure.sh makes.
_BOOT_PACKAGES = ("initramfs-tools", "xz-utils")
_APPARMOR_RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_STEPS = {
    "I: running apt-get update": "fetching the package lists",
    "I: downloading packages": "downloading the base system",
    "I: installing essential packages": "installing the base system",
    "I: installing remaining packages": "installing the other packages",
    "I: configuring the system": "configuring the system",
    "I: writing the disk": "writing the disk",
}


@dataclass(frozen=True)
class Recipe:
    """All that shapes an image, apart from what the mirrors hold today."""

    script: str
    arguments: tuple[str, ...]
    inputs: dict[str, str]


def recipe(definition: Definition, mirrors: Mirrors) -> Recipe:
    if not mirrors.debian:
        refuse_controller()
        raise InputError("Found no Debian mirror in apt's sources or in mmdebstrap. Set aftermath_mirrors.")
    suite = definition.suite
    sources = [f"{mirrors.debian.url} {suite}", f"{mirrors.debian.url} {suite}-updates"]
    if mirrors.debian_security and definition.security:
        sources.append(f"{mirrors.debian_security.url} {suite}-security")
    inputs = {
        "sources.list": "".join(f"deb {source} main\n" for source in sources),
        "configure.sh": _code("configure.sh"),
        **{f"script-{number:03}": script for number, script in enumerate(definition.scripts)},
    }
    packages = ",".join([*definition.packages, definition.kernel, *_BOOT_PACKAGES])
    return Recipe(_code("build.sh"), (suite, packages, str(definition.disk * 1024)), inputs)


def _code(name: str) -> str:
    """A script without its comments, so that rewording one rebuilds nothing."""
    return re.sub(r"(?m)^ *(#.*)?\n", "", (_HERE / name).read_text())


def missing_programs() -> dict[str, str]:
    needed = {"mmdebstrap": "mmdebstrap", "mke2fs": "e2fsprogs", "unshare": "util-linux", "setpriv": "util-linux"}
    return programs.missing(needed | ({"newuidmap": "uidmap"} if os.geteuid() else {})) | keys.missing()


def has_apt() -> bool:
    """Without it, mmdebstrap cannot be installed."""
    return not programs.missing({"apt-get": "apt"})


def refuse_controller() -> None:
    if not has_apt():
        raise InputError(
            "Building a Debian image needs apt and mmdebstrap, and this controller has no apt. "
            "Set aftermath_image to an imported disk, or to a definition with `container`."
        )
    programs.refuse_missing(missing_programs(), "Building an image")


async def build(
    definition: Definition, mirrors: Mirrors, egress: EgressSettings, folder: Path, report: Callable[[str], None]
) -> None:
    """Write the image's files into `folder`."""
    refuse_controller()
    await require_namespaces()
    plan = recipe(definition, mirrors)
    inputs = folder / "input"
    inputs.mkdir()
    for name, content in plan.inputs.items():
        (inputs / name).write_text(content)
    keys.gather(inputs / "keys")
    async with Proxy(egress.for_build(), mirrors) as proxy:
        port = await proxy.listen_tcp("build", mirrors.urls)
        (inputs / "apt.conf").write_text(f'Acquire::http::Proxy "http://127.0.0.1:{port}";\nAcquire::Retries "3";\n')
        status, log = await _run(["/bin/sh", "-c", plan.script, "build.sh", *plan.arguments], folder, report)
    if status:
        keys.refuse_unknown("\n".join(log))
        raise _failure(definition, log)
    shutil.rmtree(inputs)
    (folder / "build.log").write_text("\n".join(log))


async def _start(command: list[str], folder: Path | None = None) -> asyncio.subprocess.Process:
    as_root = ["--map-auto", "--map-root-user"] if os.geteuid() else []
    unshare = ["unshare", *as_root, "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    return await asyncio.create_subprocess_exec(
        *programs.dying_with_us(*unshare, *command),
        cwd=folder,
        env={"PATH": f"{programs.search_path()}:{programs.SYSTEM_PATH}", "LC_ALL": "C.UTF-8", "HOME": "/mnt"},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        start_new_session=True,
        limit=2**24,
    )


async def require_namespaces() -> None:
    # Packages give files to nobody, whose id a short range lacks.
    process = await _start(["sh", "-c", "mount -t tmpfs aftermath /mnt && chown 65534:65534 /mnt"])
    complaint, _ = await process.communicate()
    if process.returncode:
        words = " ".join(complaint.decode(errors="replace").split())
        raise InputError(f"Building an image needs namespaces of its own ({words}). {_way_to_namespaces()}")


def _way_to_namespaces() -> str:
    if not os.geteuid():
        return "Root in a container needs CAP_SYS_ADMIN."
    if _APPARMOR_RESTRICTION.exists() and _APPARMOR_RESTRICTION.read_text().strip() != "0":
        return (
            "AppArmor keeps them from ordinary users here, as Ubuntu does from 24.04 on. Lift that until the next boot "
            "with `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    return "An ordinary user needs util-linux 2.38, user namespaces, and 65536 ids in /etc/subuid and /etc/subgid."


async def _run(command: list[str], folder: Path, report: Callable[[str], None]) -> tuple[int, list[str]]:
    process = await _start(command, folder)
    log, progress = [], Progress(report)
    try:
        async for raw in present(process.stdout):
            log.append(line := raw.decode(errors="replace").rstrip())
            progress.read(line)
        return await process.wait(), log
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        # The pipe closes when the last process of the namespace has died, and so has stopped writing files.
        await process.communicate()


class Progress:
    """Turns the build's log into a few lines for the user."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._step = ""
        self._packages = self._done = 0

    def read(self, line: str) -> None:
        for number, (start, step) in enumerate(_STEPS.items(), 1):
            if line.startswith(start):
                self._step, self._packages, self._done = f"[{number}/{len(_STEPS)}] {step}", 0, 0
                self._report(self._step)
        if match := re.match(r"(\d+) upgraded, (\d+) newly installed", line):
            self._packages = int(match[1]) + int(match[2])
        elif self._packages and line.startswith(("Unpacking ", "Setting up ")):
            # Each package is unpacked, then set up. Report each quarter of that.
            before, self._done = 2 * self._done // self._packages, self._done + 1
            if before < (quarter := 2 * self._done // self._packages) < 4:
                self._report(f"{self._step}: {25 * quarter}%")


def _failure(definition: Definition, log: list[str]) -> Exception:
    text = "\n".join(log)
    if unknown := re.findall(r"E: (?:Unable to locate package |Package ')([^\s']+)", text):
        return InputError(f"{definition.path}: Debian {definition.suite} has no package {', '.join(unknown)}.")
    errors = [line for line in log if line.startswith(("E:", "Err:")) or "No space left" in line]
    shown = dict.fromkeys([*errors[:4], *log[-15:]])
    return HarnessError(f"Building the image {definition.name} failed:\n" + "\n".join(line[:300] for line in shown))
