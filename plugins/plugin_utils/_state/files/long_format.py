"""Reading `ls -ldnic`, for nodes that have neither GNU find nor stat."""

from __future__ import annotations

import calendar
import re
import stat
import time
from collections.abc import Iterator
from functools import lru_cache

from ..._model.snapshot import File
from ..._model.tree import name_text

_LINE = re.compile(
    rb" *(\d+) ([-dlbcps])(\S{9})\S? +\d+ +(\d+) +(\d+) +(\d+, +)?(\d+) "
    rb"(\d{4}-\d\d-\d\d [\d:]{8}|\w{3} \w{3} +\d+ [\d:]{8} \d{4})(\.\d+)?(?: \+0000)? (.*)"
)
_SPECIAL_BITS = {2: stat.S_ISUID, 5: stat.S_ISGID, 8: stat.S_ISVTX}


def parse(output: bytes) -> Iterator[tuple[str, File]]:
    plain, *odd = output.split(b"\0")
    for line in filter(None, plain.split(b"\n")):
        file, rest = _entry(line)
        name, _, target = rest.partition(b" -> ")
        yield name_text(name), file._replace(target=name_text(target) if file.type == "l" else None)
    for name, target, line in zip(odd[::4], odd[1::4], odd[2::4], strict=True):
        if line:  # or else it vanished
            file = _entry(line)[0]
            yield name_text(name), file._replace(target=name_text(target[:-1]) if file.type == "l" else None)


def _entry(line: bytes) -> tuple[File, bytes]:
    found = _LINE.match(line)
    if not found:
        raise ValueError(f"ls printed {line[:80]!r}")
    inode, kind, letters, uid, gid, major, size, moment, fraction, rest = found.groups()
    ctime = _seconds(moment.decode()) + float(fraction or 0)
    file_type = kind.decode().replace("-", "f")
    return File(
        file_type, _mode(letters.decode()), int(uid), int(gid), 0 if major else int(size), ctime, int(inode)
    ), rest


@lru_cache(maxsize=256)
def _mode(letters: str) -> int:
    plain = sum(0o400 >> index for index, letter in enumerate(letters) if letter in "rwxst")
    return plain | sum(bit for index, bit in _SPECIAL_BITS.items() if letters[index] in "sStT")


@lru_cache(maxsize=4096)
def _seconds(moment: str) -> int:
    return calendar.timegm(
        time.strptime(moment, "%Y-%m-%d %H:%M:%S" if moment[0].isdigit() else "%a %b %d %H:%M:%S %Y")
    )
