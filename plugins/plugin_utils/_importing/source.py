"""Reading somebody else's task: nothing outside its folder, and nothing past the limits."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import stat
import tarfile
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from .._model import taskfolder, userfile, yamlfile
from .._model.errors import InputError

MAX_MIB = 64

T = TypeVar("T")


class Foreign(BaseModel):
    """Declares the keys that are carried over, and keeps the others so that they can be named."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True)


def other_keys(value: object, prefix: str = "") -> Iterator[str]:
    if isinstance(value, Foreign):
        yield from (prefix + key for key, it in (value.model_extra or {}).items() if it not in (None, "", [], {}))
        for key in type(value).model_fields:
            yield from other_keys(getattr(value, key), f"{prefix}{key}.")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from other_keys(item, f"{prefix}{key}.")
    elif isinstance(value, list):
        for item in value:
            yield from other_keys(item, prefix)


@dataclass(frozen=True)
class Member:
    """A file, folder or link on its way to a node."""

    mode: int
    data: bytes | None = None
    link: str = ""


class Source:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._paths = self._listing()
        self._used: set[Path] = set()
        self._bytes = 0

    def find(self, *names: str) -> Path | None:
        """The first of these that is there, in any letter case."""
        spellings = {str(path.relative_to(self.folder)).lower(): path for path in self._paths}
        for name in names:
            path = self.inside(self.folder / name)
            if found := path if os.path.exists(path) else spellings.get(name.lower()):
                return found
        return None

    def need(self, name: str) -> Path:
        if path := self.find(name):
            return path
        raise InputError(f"{self.folder} has no {name}.")

    def inside(self, path: Path) -> Path:
        if "\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(self.folder):
            raise InputError(f"{path} leads out of the task's folder.")
        return Path(os.path.normpath(path))

    def file(self, path: Path) -> Path:
        """For one that is about to be read."""
        if not os.path.isfile(self.inside(path)):
            raise InputError(f"{path} is not a file.")
        self._used.add(path)
        return path

    def text(self, path: Path) -> str:
        content = yamlfile.read_bounded(self.file(path))
        try:
            text = content.decode("utf-16" if content[:2] in (codecs.BOM_LE, codecs.BOM_BE) else "utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise InputError(f"{path} is not text; save it as UTF-8.")
        return text.replace("\r\n", "\n")

    def toml(self, path: Path, model: type[T]) -> T:
        try:
            data: Any = tomllib.loads(self.text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from error
        return userfile.parse(data, model, path)

    def below(self, folder: Path) -> list[Path]:
        real = self.inside(folder).resolve()
        return [folder / path.relative_to(real) for path in self._paths if real in path.parents]

    def member(self, path: Path, *, follow: bool = False) -> Member:
        status = os.stat(self.inside(path), follow_symlinks=follow)
        mode = status.st_mode & 0o777
        self._used.add(path)
        if stat.S_ISLNK(status.st_mode):
            return Member(mode, link=os.readlink(path))
        if stat.S_ISDIR(status.st_mode):
            return Member(mode)
        self._bytes += status.st_size
        if self._bytes > MAX_MIB * 1024 * 1024:
            raise InputError(f"With {path}, the files for the nodes are larger than the limit of {MAX_MIB} MiB.")
        return Member(mode, self.file(path).read_bytes())

    def unused(self) -> list[str]:
        files = (path for path in self._paths if path not in self._used and not os.path.isdir(path))
        return [str(path.relative_to(self.folder)) for path in files]

    def _listing(self) -> list[Path]:
        def refuse(error: OSError) -> None:
            raise error

        paths: list[Path] = []
        for parent, folders, files in os.walk(self.folder, onerror=refuse):
            folders[:] = [name for name in folders if name != ".git" or Path(parent) != self.folder]
            paths += (Path(parent, name) for name in folders + files)
            if len(paths) > taskfolder.MAX_FILES:
                raise InputError(f"{self.folder} holds more than the limit of {taskfolder.MAX_FILES} files.")
        return sorted(paths)


def archive(members: Mapping[str, Member]) -> bytes:
    """A tar.gz that belongs to root. It has no times of its own, so that a second import has the same digest."""
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as tar:
        for name, member in sorted(members.items()):
            info = tarfile.TarInfo(name)
            info.mode, info.linkname, info.size = member.mode, member.link, len(member.data or b"")
            if member.data is None:
                info.type = tarfile.SYMTYPE if member.link else tarfile.DIRTYPE
            tar.addfile(info, io.BytesIO(member.data or b""))
    return gzip.compress(stream.getvalue(), compresslevel=6, mtime=0)
