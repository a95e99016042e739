"""Importing a vendor's or a user's own image."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path

from ..._model.errors import InputError
from .. import programs
from ..egress import EgressSettings, Mirrors
from ..platforms import PLATFORMS
from ..qemu import host
from ..qemu.settings import QemuSettings
from .checksum import Checksum
from .definition import ImportDefinition

# Raise it when a change to the first boot makes the images in caches unfit.
_REVISION = 1


def recipe(definition: ImportDefinition) -> object:
    """All that shapes the image, apart from the values of `env` and what a list of digests holds today."""
    guest = definition.guest
    return (
        _REVISION,
        _source(definition),
        guest.model_dump(exclude={"boot_timeout"}),
        definition.disk,
        [exchange.model_dump(exclude={"timeout"}) for exchange in definition.console],
        (PLATFORMS[guest.platform].prepare, *definition.scripts),
    )


def check(definition: ImportDefinition, qemu: QemuSettings) -> None:
    """Refuse an import that this controller cannot finish, before any of it is downloaded."""
    from ..qemu.imported.hardware import uefi_files

    host.require_qemu(qemu, "Importing an image")
    programs.refuse_missing(programs.missing({"ssh": "openssh-client"}), "Importing an image")
    if definition.guest.firmware == "uefi":
        uefi_files()
    if unset := [name for name in definition.env if not os.environ.get(name)]:
        raise InputError(f"{definition.path}: its script needs the environment variable {', '.join(unset)}.")


async def import_image(
    definition: ImportDefinition,
    mirrors: Mirrors,
    egress: EgressSettings,
    qemu: QemuSettings,
    folder: Path,
    report: Callable[[str], None],
) -> None:
    """Write the image's files into `folder`."""
    # Every lab imports this module, and few need these.
    from ..qemu.imported.first_boot import first_boot
    from .disk import make_disk
    from .download import obtain

    check(definition, qemu)
    source = await obtain(definition, egress, report)
    report("unpacking")
    installer = await asyncio.to_thread(make_disk, definition, source, folder)
    await first_boot(definition, folder, installer, mirrors, egress, qemu, report)


def _source(definition: ImportDefinition) -> object:
    """A file is known by its digest, wherever it comes from. Without one, by its URL, or by its size and time."""
    digest = definition.checksum if definition.checksum and not Checksum.parse(definition.checksum).is_list else None
    if definition.url:
        return digest or (definition.url, definition.checksum)
    if not definition.file:
        raise InputError(
            f"The image {definition.name} needs a file of your own. {definition.description} Write a definition with "
            f"`base: {definition.name}` and `file: PATH` (or `url` and `checksum`), and give that as the image."
        )
    if not os.path.isfile(definition.file):
        raise InputError(f"{definition.path}: file: {definition.file} is not a file.")
    status = definition.file.stat()
    return digest or (definition.file, status.st_size, status.st_mtime_ns)
