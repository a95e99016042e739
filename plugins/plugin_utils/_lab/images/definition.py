"""What an image is made of, as read from `images/<name>.yml` or a user's own file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ..._model import userfile
from ..._model.errors import InputError
from ..._model.paths import collection_root, user_path

DEFAULT_KERNEL = "linux-image-cloud-amd64"
DEFAULT_DISK = 8

Package = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9+.-]+$")]


class ImageFile(userfile.UserModel):
    """An image's definition."""

    description: str = ""
    base: str | None = None
    """The definition that this one adds to: a name, or a path from this file's folder."""
    suite: Annotated[str, Field(pattern=r"^[A-Za-z]+$")] | None = None
    """The Debian release's code name. Required without `base`."""
    security: bool | None = None
    """Whether to use the release's security archive. Default: as `base` does, or true."""
    packages: tuple[Package, ...] = ()
    """Installed besides those of `base`, without the packages that they only recommend."""
    kernel: Package | None = None
    """The kernel's package. Default: that of `base`, or `linux-image-cloud-amd64`."""
    disk: Annotated[int, Field(ge=2, le=1024)] | None = None
    """The size of the root disk in GiB. Default: that of `base`, or 8."""
    script: str = ""
    """Shell commands that run as root inside the image, after those of `base`."""


@dataclass(frozen=True)
class Definition:
    """A definition with its bases folded in."""

    name: str
    path: Path
    suite: str
    security: bool
    packages: tuple[str, ...]
    kernel: str
    disk: int
    scripts: tuple[str, ...]


def catalogue() -> dict[str, Path]:
    return {path.stem: path for path in sorted(collection_root().glob("images/*.yml"))}


def load_definition(name_or_file: str | Path, base: Path | None = None) -> Definition:
    """Read and check a definition. A relative path starts at `base`, by default the working directory."""
    chain: dict[Path, ImageFile] = {}
    path = first = _find(str(name_or_file), base or Path.cwd(), "aftermath_image")
    while True:
        chain[path] = file = userfile.load(path, ImageFile)
        if file.base is None:
            break
        child, path = path, _find(file.base, path.parent, f"{path}: base")
        if path in chain:
            raise InputError(f"{child}: base: {file.base!r} leads back to this definition.")
    files = list(chain.values())
    suite = next((file.suite.lower() for file in files if file.suite), None)
    if suite is None:
        raise InputError(f"{path}: the key 'suite' or 'base' is required.")
    return Definition(
        name=first.stem,
        path=first,
        suite=suite,
        security=next((file.security for file in files if file.security is not None), True),
        packages=tuple(sorted({package for file in files for package in file.packages})),
        kernel=next((file.kernel for file in files if file.kernel), DEFAULT_KERNEL),
        disk=next((file.disk for file in files if file.disk), DEFAULT_DISK),
        scripts=tuple(file.script for file in reversed(files) if file.script),
    )


def _find(typed: str, base: Path, origin: str) -> Path:
    known = catalogue()
    if path := known.get(typed.strip().lower()):
        return path
    path = user_path(typed, base)
    if os.path.isfile(path):
        return path.resolve()
    if "/" in typed or path.suffix.lower() in (".yml", ".yaml"):
        raise InputError(f"{origin}: the image definition {path} does not exist.")
    raise InputError(f"{origin}: {userfile.unknown('image', typed, known)} Or give the path of a definition.")
