"""What the package manager did, where nobody watched. An installation makes many files that no package lists."""

from __future__ import annotations

import re
from functools import cached_property

from .._analysis import places
from .._model.errors import present
from .._model.knowledge import Knowledge
from .._model.snapshot import File, Snapshot
from .._model.state import FIRST_PERSON_UID, Transaction
from .._model.tree import ancestors, basename, parent
from .causes import Causes
from .changes import Change, Changes

_DPKG_STATUS = "/var/lib/dpkg/status"
_DPKG_SCRIPT = re.compile(r"/var/lib/dpkg/info/([^:]+)(?::\w+)?\.(?:pre|post)inst")


def stem(package: str) -> str:
    """`shop` for `shop-15` and `shop-common`."""
    return re.split(r"[-.\d]", package.rpartition(":")[2].removeprefix("python3-"))[0] or package


def _gains_rights(before: File | None, after: File) -> bool:
    """A package's own files may, and those are known by their list."""
    gained = after.mode & ~before.mode & 0o6006 if before else after.mode & 0o6002
    return after.type == "f" and bool(gained) and not (after.package and not before)


class Installs:
    def __init__(self, after: Snapshot, changes: Changes, causes: Causes, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._after = after
        self._causes = causes
        self._packages = dict(changes.packages)
        self.transactions = after.state.transactions
        self.involved = {name for transaction in self.transactions for name in transaction.packages}
        self.passed_through = sorted(self.involved - after.state.packages.keys() - changes.packages.keys())
        """Installed and purged again."""
        self._last_write = after.files[_DPKG_STATUS].ctime if _DPKG_STATUS in after.files else 0.0

    def made(self, path: str, change: Change[File]) -> bool:
        before, after = change
        if after is None:
            return self._removed(path, present(before))
        if after.package and not before and after.details.shipped is not None:
            return False  # it was put there first, and the installation kept it
        if after.package and (after.package in self._packages or after.package in self.involved):
            if (after.type == "d" and before is None) or after.package.startswith(("pip:", "npm:")):
                return True
            package = self._after.state.packages.get(after.package)
            if package and after.ctime <= package.unpacked:
                return True
        if before and before.type == after.type == "d" and self._adjusted(path, before, after):
            return True
        return not _gains_rights(before, after) and self.transaction_of(path, after) is not None

    def _adjusted(self, path: str, before: File, after: File) -> bool:
        """A folder's ctime moves with each entry, so it cannot tell who changed its mode or owner."""
        opened = after.mode & ~before.mode & 0o007
        return bool(self.involved) and not opened and not self._causes.write_to(path) and self.scripts_name(path)

    def transaction_of(self, path: str, file: File) -> Transaction | None:
        if places.is_unmanaged(path) and not (file.type == "d" and path.startswith("/usr/local/")):
            return None
        if self._causes.write_to(path):
            return None
        # Their times are rounded outwards, so on a quick machine several can hold one moment.
        return next((it for it in self.transactions if self._is_within(path, file, it)), None)

    def _is_within(self, path: str, file: File, transaction: Transaction) -> bool:
        if not transaction.start <= file.ctime < transaction.end:
            return False
        if transaction is self.transactions[-1] and transaction.start <= self._last_write < file.ctime:
            return False
        return self._belongs_to(path, transaction)

    def made_account(self, name: str, number: int) -> bool:
        if not self.involved or (number >= FIRST_PERSON_UID and not 60000 <= number < 65534):
            return False
        if self.scripts_name(name):
            return True
        if self._causes.of_account(name):
            return False
        # A purged package's scripts are gone, which leaves its name and the silence of the trace.
        word = re.sub(r"^(?:_|Debian-)", "", name).lower()[:5]
        return any(word in package for package in self.involved) or bool(self.passed_through and self._causes.commands)

    def scripts_name(self, word: str) -> bool:
        return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self._scripts) is not None

    @cached_property
    def _scripts(self) -> str:
        texts = [transaction.scripts for transaction in self.transactions]
        for path, file in self._after.files.items():
            script = _DPKG_SCRIPT.fullmatch(path)
            if (script and script[1] in self.involved) or (file.package in self.involved and "/sysusers.d/" in path):
                texts.append(file.text)
        return re.sub(r"(?m)^\s*#.*", "", "\n".join(texts))

    def _belongs_to(self, path: str, transaction: Transaction) -> bool:
        """Time alone excuses nothing."""
        files = self._after.files
        owners = {files[above].package for above in (path, *ancestors(path)) if above in files}
        return (
            self._knowledge.has("package_made", path)
            # The helpers that a package's scripts call make these, so no script names them.
            or (files[path].type == "d" and path.startswith("/run/") and not self._causes.mentioning(basename(path)))
            or not owners.isdisjoint(transaction.packages)
            or any(len(word := stem(name)) > 2 and word in path for name in transaction.packages)
            or self.scripts_name(basename(path))
            or (files[path].target is not None and basename(files[path].target or "") == basename(path))
        )

    def _removed(self, path: str, before: File) -> bool:
        if before.package in self._packages and not self._causes.write_to(path):
            return True
        if not self.transactions or places.is_unmanaged(path) or self._causes.write_to(path):
            return False
        folder = next((above for above in ancestors(path) if above in self._after.files), "/")
        gone = [stem(name) for name, change in self._packages.items() if change.before]
        if any(len(word) > 2 and word in f"{path} {before.target}" for word in gone):
            return True
        # The folder's ctime is that of the last entry to come or go.
        emptied = self.transaction_of(parent(path), self._after.files[folder]) is not None
        return emptied and bool(gone) and before.package is None and before.type != "f"
