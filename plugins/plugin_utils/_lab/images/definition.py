"""What an image is made of, as read from `images/<name>.yml` or a user's own file."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ..._model import userfile
from ..._model.errors import InputError
from ..._model.paths import collection_root, user_path
from ..._model.stored import Record
from ..platforms import PlatformName
from .imagefile import Exchange, ImageFile

DEFAULT_KERNEL = "linux-image-cloud-amd64"
DEFAULT_DISK = 8

_COMMON_KEYS = ("description", "base", "disk", "script")
_BUILT_KEYS = ("suite", "security", "packages", "kernel")
_CONTAINER_KEYS = ("description", "base", "container", "mirrors")
_ARCHIVE = re.compile(r"(?i)[./~].*|.*\.(?:oci|tar(?:\.\w+)?|tgz)", re.DOTALL)
_IMAGE_NAME = re.compile(r"[A-Za-z0-9][\w.:/@-]*", re.ASCII)
_ASKS_FOR_SECRET = re.compile(r"(?i)ass(word|phrase|wd|code)|secret|token|licen[cs]e|\bpin\b|(?<!any )\bkey\b")


@dataclass(frozen=True)
class Definition:
    """That of a built image, with its bases folded in."""

    name: str
    path: Path
    suite: str
    security: bool
    packages: tuple[str, ...]
    kernel: str
    disk: int
    scripts: tuple[str, ...]
    files: tuple[Path, ...]
    """Its own, and then those of its bases."""


class Guest(Record):
    """What it takes to run an imported image."""

    platform: PlatformName = "linux"
    firmware: Literal["bios", "uefi"] = "bios"
    cpu_level: int = 2
    memory: int = 512
    cpus: int = 1
    user: str
    become: Literal["sudo", "doas"] = "sudo"
    boot_timeout: int = 600


@dataclass(frozen=True)
class ImportDefinition:
    """That of an imported image, with its bases folded in. One without `url` and `file` can only be a base."""

    name: str
    path: Path
    description: str
    url: str | None
    file: Path | None
    checksum: str | None
    guest: Guest
    disk: int | None
    console: tuple[Exchange, ...]
    scripts: tuple[str, ...]
    env: tuple[str, ...]
    mirrors: tuple[str, ...]
    files: tuple[Path, ...]


@dataclass(frozen=True)
class ContainerDefinition:
    """That of a user's own OCI image, with its bases folded in."""

    name: str
    path: Path
    container: str
    archive: Path | None
    """None: `container` names an image in podman's storage."""
    mirrors: tuple[str, ...]
    files: tuple[Path, ...]


AnyDefinition = Definition | ImportDefinition | ContainerDefinition


def secrets_of(definition: AnyDefinition) -> list[str]:
    """The values of its `env`, and what its dialogue answers when asked for a password. A shipped one's is public."""
    if not isinstance(definition, ImportDefinition):
        return []
    found = [os.environ.get(name, "") for name in definition.env]
    for path in set(definition.files) - set(catalogue().values()):
        for step in userfile.load(path, ImageFile).console or ():
            answers = [*((step.expect, line) for line in step.send), *step.meanwhile.items()]
            found += (answer for question, answer in answers if _ASKS_FOR_SECRET.search(question))
    return list(filter(None, found))


def catalogue() -> dict[str, Path]:
    return {path.stem: path for path in sorted(collection_root().glob("images/*.yml"))}


def load_definition(name_or_file: str | Path, base: Path | None = None) -> AnyDefinition:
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
    scripts = tuple(file.script for file in reversed(files) if file.script)
    if _nearest(files, "container"):
        return _container(chain)
    suite = _nearest(files, "suite")
    if not (suite or _nearest(files, "url") or _nearest(files, "file") or _nearest(files, "platform")):
        raise InputError(
            f"{path}: the key 'suite' or 'base' is required, or 'url' or 'file' for an imported image, or 'container'."
        )
    _refuse_other_kind(chain, built=bool(suite))
    if not suite:
        return _imported(chain, scripts)
    return Definition(
        name=first.stem,
        path=first,
        suite=suite.lower(),
        security=_nearest(files, "security") is not False,
        packages=tuple(sorted({package for file in files for package in file.packages})),
        kernel=_nearest(files, "kernel") or DEFAULT_KERNEL,
        disk=_nearest(files, "disk") or DEFAULT_DISK,
        scripts=scripts,
        files=tuple(chain),
    )


def _nearest(files: list[ImageFile], key: str) -> Any:
    return next((value for file in files if (value := getattr(file, key)) is not None), None)


def _refuse_other_kind(chain: dict[Path, ImageFile], *, built: bool) -> None:
    for path, file in chain.items():
        for key, value in file:
            if value not in (None, ()) and key not in _COMMON_KEYS and (key in _BUILT_KEYS) != built:
                kind, other = ("built from a 'suite'", "imported") if built else ("imported", "built")
                raise InputError(f"{path}: the key {key!r} is for {other} images, and this one is {kind}.")


def _container(chain: dict[Path, ImageFile]) -> ContainerDefinition:
    for path, file in chain.items():
        if other := next((key for key, value in file if value and key not in _CONTAINER_KEYS), None):
            raise InputError(f"{path}: the key {other!r} does not go with 'container', whose image is used as it is.")
    source, typed = next((path, file.container.strip()) for path, file in chain.items() if file.container)
    archive = user_path(typed, source.parent) if _ARCHIVE.fullmatch(typed) else None
    if not (archive or _IMAGE_NAME.fullmatch(typed)):
        raise InputError(f"{source}: container: {typed!r} is neither an image's name nor a path such as ./image.tar.")
    first, mirrors = next(iter(chain)), next((file.mirrors for file in chain.values() if file.mirrors), ())
    return ContainerDefinition(first.stem, first, typed, archive, mirrors, tuple(chain))


def _imported(chain: dict[Path, ImageFile], scripts: tuple[str, ...]) -> ImportDefinition:
    paths, files = list(chain), list(chain.values())
    place = next((place for place, file in enumerate(files) if file.url or file.file), len(files) - 1)
    source, console = files[place], _nearest(files, "console") or ()
    # The checksum of a base is that of another file.
    checksum = _nearest(files[: place + 1], "checksum")
    if source.url and not checksum:
        raise InputError(f"{paths[place]}: a 'url' needs a 'checksum', such as sha256:DIGEST or sha256:URL-OF-A-LIST.")
    given = {key: value for key in Guest.model_fields if (value := _nearest(files, key)) is not None}
    return ImportDefinition(
        name=paths[0].stem,
        path=paths[0],
        description=files[0].description,
        url=source.url,
        file=user_path(source.file, paths[place].parent) if source.file else None,
        checksum=checksum,
        guest=Guest.model_validate({"user": "root" if console else "aftermath", **given}),
        disk=_nearest(files, "disk"),
        console=console,
        scripts=scripts,
        env=tuple(sorted({name for file in files for name in file.env})),
        mirrors=next((file.mirrors for file in files if file.mirrors), ()),
        files=tuple(chain),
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
