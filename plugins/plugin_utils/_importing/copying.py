"""A Dockerfile's COPY and ADD. The files of each wait on the node in a numbered folder, until its turn comes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from shlex import quote

from .._model.expect import matches
from .source import Member, Source

STAGE = "/.aftermath-import"
"""Not in a temporary folder, which many Dockerfiles empty."""

_ARCHIVE = re.compile(r".*\.(?:tar(?:\.(?:gz|bz2|xz|zst))?|tgz|tbz2|txz)")


class Copier:
    def __init__(self, source: Source, folder: Path) -> None:
        self.members: dict[str, Member] = {}
        self._source, self._folder, self._count = source, folder, 0
        ignore = folder / ".dockerignore"
        lines = map(str.strip, source.text(ignore).split("\n")) if ignore.exists() else ()
        self._ignoring = [line for line in lines if line and not line.startswith("#")]

    def script(
        self, names: Sequence[str], texts: Mapping[str, str], target: str, flags: Mapping[str, str], *, unpack: bool
    ) -> str:
        """`names` are in the build's folder, and `texts` are files that the Dockerfile itself holds."""
        self._count += 1
        paths = [path for name in names for path in self._matching(name)]
        members = {name: Member(0o644, text.encode()) for name, text in texts.items()}
        for path in paths:
            if path.is_dir():
                below = (it for it in self._source.below(path) if not self._is_ignored(it))
                members |= {str(it.relative_to(path)): self._source.member(it) for it in below}
            else:
                members[path.name] = self._source.member(path, follow=True)
        self.members[str(self._count)] = Member(0o700)
        self.members |= {f"{self._count}/{name}": member for name, member in members.items()}

        lines = [f"cd {STAGE}/{self._count}"]
        packed = [it.name for it in paths if unpack and it.is_file() and _ARCHIVE.fullmatch(it.name)]
        lines += (f"tar -xf {quote(f'./{name}')}\nrm {quote(f'./{name}')}" for name in packed)
        if owner := flags.get("chown"):
            lines.append(f"chown -hR -- {quote(owner if ':' in owner else _with_group(owner))} .")
        if mode := flags.get("chmod"):
            lines.append(f"chmod -R -- {quote(mode)} .")
        is_one_file = len(members) == 1 and not packed and not any(path.is_dir() for path in paths)
        lines.append(f"mkdir -p {quote(posixpath.dirname(target) if is_one_file else target)}")
        # Not `cp -a .`, which would give the destination this folder's mode and owner.
        lines.append(f"""find . -mindepth 1 -maxdepth 1 -exec sh -c 'cp -a "$@" "$0"' {quote(target)} {{}} +""")
        return "\n".join(lines)

    def _matching(self, name: str) -> list[Path]:
        named = self._source.inside(self._folder / name.lstrip("/"))
        if not named.is_relative_to(self._folder):
            raise ValueError(f"{name} is outside {self._folder.name}/")
        if not re.search(r"[*?[]", name) or named.exists():
            if not named.exists() or self._is_ignored(named):
                raise ValueError(f"{name} is not among the files of {self._folder.name}/")
            return [named]
        pattern = named.relative_to(self._folder).parts
        return [
            path
            for path in self._source.below(self._folder)
            if len(parts := path.relative_to(self._folder).parts) == len(pattern)
            and all(map(fnmatchcase, parts, pattern))
            and not self._is_ignored(path)
        ]

    def _is_ignored(self, path: Path) -> bool:
        for line in reversed(self._ignoring) if path != self._folder else ():
            glob = posixpath.normpath("/" + line.lstrip("!/ "))
            if matches([f"{glob}/**"], f"/{path.relative_to(self._folder)}"):
                return not line.startswith("!")
        return False


def _with_group(owner: str) -> str:
    return f"{owner}:{owner}" if owner.isdigit() else f"{owner}:"
