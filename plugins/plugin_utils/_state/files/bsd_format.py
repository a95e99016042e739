"""Reading what FreeBSD's `stat -f` prints in listing.sh."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator

from ..._model.snapshot import File
from ..._model.tree import name_text

# stat cannot print a NUL, so the fields are set apart by `//`, which no path that find prints can hold.
_ENTRY = re.compile(rb"//([0-7]+) (\d+) (\d+) (\d+) ([\d.]+) (\d+) (/.*?) //(.*?) //\n", re.DOTALL)


def parse(output: bytes) -> Iterator[tuple[str, File]]:
    for mode, uid, gid, size, ctime, inode, name, target in _ENTRY.findall(output):
        bits = int(mode, 8)
        kind = stat.filemode(bits)[0].replace("-", "f")
        link = name_text(target) if kind == "l" else None
        yield (
            name_text(name),
            File(kind, stat.S_IMODE(bits), int(uid), int(gid), int(size), float(ctime), int(inode), link),
        )
