"""The images that are built or imported, under the user's cache folder."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable
from pathlib import Path

from ..._model.paths import cache_folder
from ..egress import EgressSettings, Mirrors, load_egress, load_mirrors
from ..entries import digest_of, ensure_entry
from ..qemu.settings import QemuSettings
from . import build, container, importing
from .built import BuiltImage
from .definition import AnyDefinition, ContainerDefinition, ImportDefinition, load_definition


def locate(definition: AnyDefinition, mirrors: Mirrors) -> BuiltImage:
    """Where the image is, or will be once it is built."""
    if isinstance(definition, ImportDefinition):
        digest, guest = digest_of(importing.recipe(definition)), definition.guest
        urls = list(definition.mirrors) or mirrors.urls
    elif isinstance(definition, ContainerDefinition):
        digest, guest, urls = digest_of(container.recipe(definition)), None, list(definition.mirrors) or mirrors.urls
    else:
        digest, guest, urls = digest_of(build.recipe(definition, mirrors)), None, mirrors.urls
    label = re.sub(r"[^A-Za-z0-9_-]", "_", definition.name)[:40]
    folder = cache_folder() / "images" / f"{label}-{digest[:16]}"
    is_own = isinstance(definition, ContainerDefinition)
    return BuiltImage(
        name=definition.name, digest=digest, folder=folder, mirrors=urls, imported=guest, container=is_own
    )


def ensure_image(
    name: str | Path,
    mirrors: Mirrors | None = None,
    egress: EgressSettings | None = None,
    progress: Callable[[str], None] | None = None,
    qemu: QemuSettings | None = None,
) -> BuiltImage:
    """Return an image, building it first if the cache lacks it. `progress` hears of each step."""
    definition = load_definition(name)
    sources = mirrors or load_mirrors()
    image = locate(definition, sources)

    def report(step: str) -> None:
        if progress:
            progress(f"Image {image.name}: {step}")

    async def make(folder: Path) -> None:
        if isinstance(definition, ImportDefinition):
            await importing.import_image(
                definition, sources, egress or load_egress(), qemu or QemuSettings(), folder, report
            )
        elif isinstance(definition, ContainerDefinition):
            await container.flatten(definition, folder, report)
        else:
            await build.build(definition, sources, egress or load_egress(), folder, report)

    asyncio.run(ensure_entry(image.folder, make, lambda: report("waiting for another build of it")))
    return image
