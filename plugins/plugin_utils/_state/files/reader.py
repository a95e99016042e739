"""Filling in the entries of files that have changed since they were last read."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping

from ..._analysis import places
from ..._analysis.private.snapshots import mask_texts, masked_like
from ..._model.device import System
from ..._model.snapshot import Attribute, File, Snapshot
from ..._model.tree import Tree, basename, parent
from ..marks import Marker
from ..probe import Owned
from ..session import Session
from . import content
from .attributes import blind_to_of, comparable, not_written, read_attributes
from .describe import Describer, form_of
from .large import search_large
from .logs import is_text_log, read_endings
from .plan import MAX_WHOLE, Plan, appended_to, plan_baseline, plan_changes, plan_configuration
from .shipped import shipped_copies

_EMPTY_DIGEST = hashlib.sha256().hexdigest()


class Reader:
    def __init__(
        self,
        session: Session,
        marker: Marker,
        files: dict[str, File],
        known: Mapping[str, File],
        system: System | None = None,
        is_second_view: Callable[[str], bool] = lambda path: False,
    ) -> None:
        self._session = session
        self._marker = marker
        self._files = files
        self._known = known
        self._system = system
        self._describer = Describer(marker, system)
        self._configuration: dict[str, bytes] = {}
        self._pristine: set[str] = set()
        self._fresh = [path for path, file in files.items() if not (file is known.get(path) or is_second_view(path))]
        self.digests: dict[str, str] = {}
        """The plain SHA-256 of what was read. Entries hold only its fingerprint."""
        self.endings: dict[str, str] = {}
        """The same for the last bytes of logs."""
        self.blind_to: set[Attribute] = set()

    def assign_packages(self, packages: Iterable[Owned], tree: Tree) -> None:
        owners: dict[str, Owned | None] = {}
        folders: dict[str, str] = {}
        for owned in packages:
            for listed in owned.paths:
                # With /usr merged, a package lists /bin/ls for /usr/bin/ls.
                folder = parent(listed)
                if folder not in folders:
                    folders[folder] = tree.resolve(folder).rstrip("/")
                path = f"{folders[folder]}/{basename(listed)}"
                owners[path] = None if path in owners and owners[path] is not owned else owned
        for path in self._fresh:
            file, earlier, owner = self._files[path], self._known.get(path), owners.get(path)
            if earlier and (file.type == "d" or not owner):
                package = earlier.package
            else:
                package = owner.package if owner else None
            if package:
                self._files[path] = file._replace(package=package)
            if owner and file.ctime <= owner.unpacked:
                self._pristine.add(path)

    def read_baseline(self, known_digests: Mapping[str, str]) -> None:
        plan = plan_baseline(self.fresh_files(), self._pristine)
        self.digests.update((path, known_digests[path]) for path in plan.hash if path in known_digests)
        plan.hash[:] = (path for path in plan.hash if path not in known_digests)
        self._carry_out(plan, {})
        self._note_endings()
        self._read_attributes(self._fresh)

    def read_changes(self, tree: Tree, earlier: Snapshot) -> None:
        services = (it for it in earlier.state.processes.values() if (it.unit or "").endswith(".service"))
        held = {path for process in services for path in process.open_files}
        self._compare_endings()
        self._carry_out(plan_changes(self.fresh_files(), self._pristine, self._known, held), self._known)
        self._read_shipped(tree)
        self._read_attributes([path for path in self._fresh if path not in self._pristine or path in self._known])
        self._mind_unread_attributes(earlier)

    def read_configuration(self) -> None:
        self._carry_out(plan_configuration(self.fresh_files()), {})

    def fresh_files(self) -> dict[str, File]:
        return {path: self._files[path] for path in self._fresh}

    def _carry_out(self, plan: Plan, before: Mapping[str, File]) -> None:
        files = self._files
        for path, whole in content.read_whole(self._session, files, plan.read):
            if whole is None or len(whole) > MAX_WHOLE:
                plan.unread[path] = "reading it failed" if whole is None else "it grew while it was read"
                continue
            details = self._describer.describe(
                path, files[path], whole, appended_to(path, files[path], before.get(path))
            )
            details = details._replace(rewritten=files[path].details.rewritten)
            files[path] = files[path]._replace(form=form_of(whole), details=details)
            self.digests[path] = hashlib.sha256(whole).hexdigest()
            if before and path in self._describer.texts and places.is_configuration(path):
                self._configuration[path] = whole
        self._search_large(plan)
        self.digests.update(content.read_digests(self._session, plan.hash))
        self.digests.update((path, _EMPTY_DIGEST) for path in self._fresh if files[path].stamp[::4] == ("f", 0))
        for path, digest in self.digests.items():
            if path in files:
                files[path] = files[path]._replace(digest=self._marker.fingerprint(digest))
        texts = {path: self._marker.redact(text, path) for path, text in self._describer.texts.items()}
        for path, text in mask_texts(texts, files, self._known, self._marker.hidden).items():
            self._add_details(path, text=text)
        for path, reason in plan.unread.items():
            self._add_details(path, unread=reason)

    def _read_shipped(self, tree: Tree) -> None:
        describer = Describer(self._marker, self._system)
        for path, copy in shipped_copies(self._session, tree, self._configuration):
            describer.describe(path, self._files[path], copy)
        for path, text in describer.texts.items():
            shipped = masked_like(path, self._marker.redact(text, path), self._files[path].text, self._marker.hidden)
            self._add_details(path, shipped=shipped)

    def _search_large(self, plan: Plan) -> None:
        for path, (form, secrets, unread) in search_large(self._session, self._files, plan):
            self._files[path] = self._files[path]._replace(form=form)
            self._add_details(path, secrets=self._marker.mark(secrets), unread=unread)
        # Vendors compile keys for self-tests into their programs. One that the node holds elsewhere is the node's own.
        for path in (it for it in plan.large if self._files[it].form == "program" and self._files[it].details.secrets):
            others = (it for files in (self._known, self._files) for it in files.values() if it.form != "program")
            own = {mark.fingerprint for file in others for mark in file.details.secrets}
            self._add_details(
                path, secrets=tuple(it for it in self._files[path].details.secrets if it.fingerprint in own)
            )

    def _note_endings(self) -> None:
        sizes = {path: file.size for path, file in self.fresh_files().items() if is_text_log(path, file)}
        for path, ending in read_endings(self._session, sizes):
            if ending:
                self.endings[path] = ending
                self._add_details(path, ending=self._marker.fingerprint(ending))

    def _compare_endings(self) -> None:
        sizes = {
            path: old.size
            for path, file in self.fresh_files().items()
            if (old := self._known.get(path)) and old.details.ending and file.type == "f" and file.size >= old.size
        }
        for path, ending in read_endings(self._session, sizes):
            if self._marker.fingerprint(ending) != self._known[path].details.ending:
                self._add_details(path, rewritten=True)

    def _read_attributes(self, paths: list[str]) -> None:
        # Nobody keeps these on the kernel's and the init system's own entries, of which a boot makes hundreds.
        wanted = [
            path
            for path in paths
            if self._files[path].type in "fd" and not path.startswith(("/run/udev/", "/run/systemd/"))
        ]
        found = read_attributes(self._session, wanted)
        self.blind_to |= found.blind_to
        for path, fields in found.of.items():
            self._add_details(path, **fields)

    def _mind_unread_attributes(self, earlier: Snapshot) -> None:
        self.blind_to |= blind_to_of(earlier, self._session.tools)
        kept = {}
        for path, file in self.fresh_files().items():
            if old := self._known.get(path):
                self._files[path] = file._replace(details=comparable(file, old, self.blind_to))
                if (file.type, file.inode, file.digest) == ("f", old.inode, old.digest):
                    kept[path] = file
        for path in not_written(self._session, kept) if self.blind_to - {"acl_entries"} else ():
            self._add_details(path, stirred=True)

    def _add_details(self, path: str, **fields: object) -> None:
        file = self._files[path]
        self._files[path] = file._replace(details=file.details._replace(**fields))  # type: ignore[arg-type]
