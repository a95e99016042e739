"""Controller-side code. Everything in here is private and may change in any release."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader


class _Finder:
    """Ansible's loader compiles each module anew in every process. Python's own keeps the bytecode."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        if path and name.startswith(f"{__name__}."):
            return FileFinder(path[0], (SourceFileLoader, [".py"])).find_spec(name)
        return None


if __spec__ and not isinstance(__spec__.loader, SourceFileLoader):
    sys.meta_path.insert(0, _Finder)
