"""Memory templates: a guest that has booted once, saved so that its clones start from there."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from ..._model.errors import HarnessError, NodeUnreachableError
from ..._model.stored import Document
from .. import watcher
from ..entries import digest_of, ensure_entry
from ..images import BuiltImage
from . import hardware, host, unfit
from .hardware import Shape
from .health import Patience
from .node import QemuNode

_GUEST = Path(__file__).with_name("guest")
_INITRD_FILES = {
    "init": _GUEST / "init.sh",
    "aftermath-channel.service": _GUEST.parents[1] / "channel" / "aftermath-channel.service",
    "aftermath-channel.pl": _GUEST.parents[1] / "channel" / "daemon.pl",
    "aftermath-watcher.service": watcher.UNIT,
    "aftermath-watcher.pl": watcher.PROGRAM,
}
# A started guest has touched about this much of its memory, in MiB. QEMU dies of SIGBUS if the file cannot take it.
_ROOM = 400


class Template(Document):
    """`template.json`, beside the guest's `ram`, `disk.qcow2`, `state` and `initrd`."""

    paused: list[str]
    """The units that a clone must start."""


async def ensure_template(image: BuiltImage, shape: Shape, progress: Callable[[str], None]) -> Path:
    sources = [path.read_text() for path in (*_INITRD_FILES.values(), _GUEST / "pause.sh")]
    key = digest_of(host.fingerprint(shape.hypervisor.binary), hardware.arguments(shape, clone=False), sources)
    name = f"{shape.memory}m-{shape.cpus}cpu-{shape.hypervisor.accelerator}-{key[:12]}"
    folder = unfit.first_not_discarded(image.folder / "templates" / name)
    what = f"Image {image.name} with {shape.memory} MiB"

    async def make(partial: Path) -> None:
        progress(f"{what}: booting it once, to clone nodes from")
        await _make(image, shape, partial)

    await ensure_entry(folder, make, lambda: progress(f"{what}: waiting for another lab to boot it"))
    return folder


async def boot(node: QemuNode, image: BuiltImage, shape: Shape, folder: Path) -> None:
    """Boot the image from cold in `folder`, which is two levels below the image's, until it has started."""
    (folder / "initrd").write_bytes(_initrd(image))
    await hardware.create_disk(folder, "-F", "raw", "-b", "../../root.raw", "disk.qcow2")
    await node.machine.launch(
        shape.hypervisor.binary,
        hardware.arguments(shape, clone=False),
        tag="aftermath-template",
        cwd=folder,
        scratch=folder,
    )
    # The guest may have opened its port before the monitor was listening.
    node.machine.channel.begin_session()
    if await node.wait_until_started() == "starting":
        raise NodeUnreachableError(f"{node.name} never finished starting.")


async def _make(image: BuiltImage, shape: Shape, folder: Path) -> None:
    if shutil.disk_usage(folder).free < _ROOM * 2**20:
        raise HarnessError(f"The disk of {image.folder} is full: a template needs {_ROOM} MiB.")
    node = QemuNode(image.name, Patience())
    try:
        await boot(node, image, shape, folder)
        done = await node.run((_GUEST / "pause.sh").read_text())
        if done.status:
            raise HarnessError(f"Cannot make a template of {image.name}: {done.stderr.decode(errors='replace')}")
        await node.machine.execute("stop")
        await node.machine.migrate("migrate", "exec:cat >state")
        await node.machine.quit()
    except NodeUnreachableError as error:
        console = "\n".join(node.console_log().splitlines()[-25:])
        message = f"The image {image.name} does not boot with {shape.memory} MiB. {error} Its console:\n{console}"
        raise HarnessError(message) from error
    finally:
        await node.close()
    Template(paused=re.findall(r"[\w@.:-]+", done.stdout.decode())).write(folder / "template.json")


def _initrd(image: BuiltImage) -> bytes:
    """The image's initramfs, followed by a second cpio archive with our own files."""
    entries = [(name, 0o100755, path.read_bytes()) for name, path in _INITRD_FILES.items()]
    archive = bytearray((image.folder / "initrd.cpio").read_bytes())
    for inode, (name, mode, content) in enumerate([*entries, ("TRAILER!!!", 0, b"")], 1):
        fields = (inode, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(name) + 1, 0)
        header = "070701" + "".join(f"{field:08x}" for field in fields) + name + "\0"
        for part in (header.encode(), content):
            archive += part
            archive += bytes(-len(archive) % 4)
    return bytes(archive)
