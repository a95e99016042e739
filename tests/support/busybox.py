"""BusyBox as OpenWrt has it, on musl and with few applets, built from Debian's source package."""

import asyncio
import os
import platform
import re
import shutil
from functools import cache
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab import programs
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Proxy, load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.entries import digest_of, ensure_entry
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import keys
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder
from support.egress import apt_root

_SUITE = "bookworm"
_LISTED = re.sub("#.*", "", (Path(__file__).with_name("vendor") / "busybox.txt").read_text())
# Static, so that it runs in any folder, and not optimised, so that it is soon built.
_OPTIONS = {*_LISTED.replace("+", "FEATURE_").split(), "STATIC", "DEBUG", "DEBUG_PESSIMIZE"}
_CRON_FOLDER = 'CONFIG_FEATURE_CROND_DIR="/etc"'


def install_busybox(folder):
    """Put the program and a link for each applet into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(built_busybox(), folder)
    for applet in (built_busybox().parent / "busybox.links").read_text().split():
        (folder / Path(applet).name).symlink_to("busybox")


@cache
def built_busybox():
    folder = cache_folder() / "tests" / f"busybox-{digest_of(_SUITE, sorted(_OPTIONS), _CRON_FOLDER)[:12]}"
    asyncio.run(ensure_entry(folder, _make, lambda: None))
    return folder / "busybox"


async def _make(entry):
    (work := entry / "work").mkdir()
    await _download(work)
    await _run(work, "tar", "--strip-components=1", "-xf", *work.glob("busybox_*.orig.tar.bz2"))
    # musl-gcc hides all of /usr/include, and with it the kernel's headers.
    for headers in ("linux", "asm-generic", f"{platform.machine()}-linux-gnu/asm"):
        (work / "include" / Path(headers).name).symlink_to(f"/usr/include/{headers}")
    make = ("make", "CC=musl-gcc", "HOSTCFLAGS=-O0", f"-j{os.cpu_count()}")
    await _run(work, *make, "allnoconfig")
    # Numbers and paths are left out, so that they get their defaults.
    off = set(re.findall(r"CONFIG_(\w+) is not set", (work / ".config").read_text())) - _OPTIONS
    lines = [*(f"# CONFIG_{it} is not set" for it in off), *(f"CONFIG_{it}=y" for it in _OPTIONS), _CRON_FOLDER, ""]
    (work / ".config").write_text("\n".join(lines))
    await _run(work, "sh", "-c", 'yes "" | "$@" oldconfig', "sh", *make)
    unknown = _OPTIONS - set(re.findall(r"CONFIG_(\w+)=y", (work / ".config").read_text()))
    assert not unknown, unknown
    await _run(work, *make, "busybox", "busybox.links")
    for name in ("busybox", "busybox.links"):
        (work / name).rename(entry / name)
    shutil.rmtree(work)


async def _download(work):
    mirrors = load_mirrors()
    keys.gather(work / "keys")
    async with Proxy(load_egress().for_build(), mirrors) as proxy:
        port = await proxy.listen_tcp("build", mirrors.urls)
        settings = f'Acquire::http::Proxy "http://127.0.0.1:{port}"; Dir::Etc::TrustedParts "{work}/keys";'
        config = apt_root(work / "apt", f"deb-src {mirrors.debian.url} {_SUITE} main\n", settings)
        for action in (["update"], ["source", "--download-only", "busybox"]):
            await _run(work, "apt-get", "-o", "Acquire::Retries=3", *action, APT_CONFIG=config)


async def _run(folder, *command, **variables):
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=folder,
        env={"PATH": programs.search_path(), **variables},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    assert process.returncode == 0, output.decode(errors="replace")[-4000:]
