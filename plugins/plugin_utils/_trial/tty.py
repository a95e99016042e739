"""Running a command on a terminal, which merges errors into the output and rewrites line ends."""

from __future__ import annotations

import base64
import re

from .._model.errors import NodeUnreachableError

_FRAME = re.compile(rb"\[output\]([\w\s+/=]*)\[errors\]([\w\s+/=]*)\[end\]")


def framed(command: str) -> str:
    """The status travels at the end of the errors."""
    both = f'{{ {{ ({command}) 3>&-; echo " $?" >&2; }} | base64 >&3; }} 2>&1 | base64'
    return f'echo "[output]"; {{ errors=$({both}); }} 3>&1; echo "[errors]${{errors}}[end]"'


def unframe(shown: bytes) -> tuple[int, bytes, bytes]:
    frame = _FRAME.search(shown)
    if not (frame and frame[2].strip()):
        raise NodeUnreachableError("The answer on the terminal was cut short, or the host has no base64.")
    errors, _, status = base64.b64decode(frame[2]).rpartition(b" ")
    return int(status), base64.b64decode(frame[1]), errors
