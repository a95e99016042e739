"""An image in the cache."""

from __future__ import annotations

from pathlib import Path

from ..._model.stored import Record
from .definition import Guest

LOG = "import.log"
"""In an imported image's folder: the transcript of its first boot."""


class BuiltImage(Record):
    name: str
    digest: str
    """Of all that shaped the image: its definition, the mirrors and the build's own scripts."""
    folder: Path
    """A built image's holds `root.raw`, `initrd.cpio`, `vmlinuz`, and `kernel` as QEMU starts it best.

    Others may cache here what they derive from it.
    """
    mirrors: list[str]
    imported: Guest | None = None
    container: bool = False
    """It is a user's own OCI image."""
