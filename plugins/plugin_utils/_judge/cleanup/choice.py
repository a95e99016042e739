"""Which findings `cleanup.yml` acts on unasked: those with positive evidence of litter.

That nothing is known to need a thing is no evidence.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from ..._analysis import places
from ..._model.finding import Finding
from ..._model.snapshot import File, Snapshot
from ..._model.tree import Tree, ancestors, basename, parent, within
from ..changes import Change
from ..standing.names import absolute_paths, without_comments
from .quarantine import QUARANTINE
from .steps import Steps

_RULES = ("residue.file", "secret.stray")


class Choice:
    def __init__(
        self, steps: Steps, after: Snapshot, edits: Mapping[str, Change[File]], findings: Sequence[Finding]
    ) -> None:
        """`edits` are the changed files that are not noise. `findings` are all of the node's, the waived ones too."""
        self._steps, self._after, self._edits, self._findings = steps, after, edits, findings
        self._tree = Tree(after.files)

    def litter(self) -> list[tuple[Finding, str]]:
        """Each with its evidence, in words."""
        candidates = [it for it in self._findings if it.counts and it.rule in _RULES]
        own = [[step.subject for step in self._steps.undoing([finding])] for finding in candidates]
        chosen = {
            number: reason for number, tops in enumerate(own) if (reason := self._evidence(candidates[number], tops))
        }
        # Whatever stays may need, or lie in, something that would go. That then stays too.
        while chosen:
            going = [candidates[number] for number in chosen]
            tops = {step.subject for step in self._steps.undoing(going)}
            subjects = {it.subject for it in going}
            kept = {it.subject for it in self._findings if it.waived or it.subject not in subjects}
            spared = self._in_use(tops) | {top for top in tops if any(within(it, top) for it in kept)}
            spared |= {top for top in tops if self._may_hold_lost_data(top)}
            if not spared:
                break
            chosen = {
                number: reason
                for number, reason in chosen.items()
                if all(spared.isdisjoint((path, *ancestors(path))) for path in own[number])
            }
        return [(candidates[number], reason) for number, reason in chosen.items()]

    def _evidence(self, finding: Finding, tops: list[str]) -> str | None:
        if tops and all(places.is_temporary(parent(top)) for top in tops):
            # A socket or FIFO is some program's way in.
            is_inert = all(file.type in "fdl" for top in tops for _, file in self._entries(top))
            return "it is in a temporary folder" if is_inert else None
        if tops != [finding.subject]:
            return None
        path, file = finding.subject, self._after.files[finding.subject]
        twins = self._staying_by_digest.get(file.digest, []) if file.type == "f" and file.size else []
        # Equal content alone is not enough: programs are installed by copying, and people upload a picture twice.
        if finding.rule != "secret.stray" and not (parent(path) == "/root" and not basename(path).startswith(".")):
            twins = [twin for twin in twins if basename(twin) == basename(places.original_of(path) or "")]
        return f"it is a copy of {twins[0]}" if twins else None

    def _entries(self, top: str) -> Iterator[tuple[str, File]]:
        return ((path, self._after.files[path]) for path in (top, *self._tree.below(top)))

    @cached_property
    def _staying_by_digest(self) -> dict[str | None, list[str]]:
        doubtful = {QUARANTINE, "/run", "/var/cache"} | {
            it.subject.removesuffix("/*") for it in self._findings if it.rule.startswith(("residue.", "secret.stray"))
        }
        found: dict[str | None, list[str]] = defaultdict(list)
        for path, file in self._after.files.items():
            if file.digest and not places.is_temporary(path) and doubtful.isdisjoint((path, *ancestors(path))):
                found[file.digest].append(path)
        return found

    @cached_property
    def _lost(self) -> list[tuple[File, File | None]]:
        """Files whose earlier content is no longer in its place."""
        return [
            (old, new)
            for old, new in self._edits.values()
            if old and old.type == "f" and old.size and not (new and new.digest and new.digest == old.digest)
        ]

    def _may_hold_lost_data(self, top: str) -> bool:
        """A copy or an archive may be all that is left of something. What a database lost cannot be seen at all."""
        digests, inodes = {old.digest for old, _ in self._lost}, {old.inode for old, new in self._lost if not new}
        is_any_gone = any(not new or not new.size for _, new in self._lost)
        for path, file in self._entries(top):
            if file.type != "f" or not file.size or file.digest in self._staying_by_digest:
                continue
            is_opaque = places.is_archive(path) or file.form not in ("text", "program") or not file.digest
            is_copy = file.inode in inodes or (file.digest and file.digest in digests)
            if is_copy or places.is_dump(path) or (is_opaque and (is_any_gone or None in digests)):
                return True
        return False

    def _in_use(self, tops: set[str]) -> set[str]:
        """Those that a process or a file that stays refers to, however old it is."""
        used = set()
        for name in set(self._names(tops)):
            start, is_glob = name.partition("*")[0], "*" in name
            used |= tops.intersection((start, *ancestors(start)))
            folder = start.rstrip("/") or "/"
            # Naming /tmp or /etc says nothing of what is in it.
            if places.is_shared_folder(folder) or (places.is_temporary(folder) > places.is_temporary(parent(folder))):
                continue
            below = [top for top in tops if top.startswith(start if is_glob else f"{folder}/")]
            used.update(top for top in below if is_glob or places.is_temporary(top) or not places.original_of(top))
        return used

    def _names(self, tops: set[str]) -> Iterator[str]:
        roots = {"/" + top.split("/")[1] for top in tops}
        state = self._after.state
        texts = [command for unit in state.services.values() for command in (*unit.commands, *unit.paths)]
        for process in state.processes.values():
            if not process.observer:
                texts.append(process.command)
                yield from filter(None, (*process.open_files, process.program, process.folder))
        yield from (path for container in state.containers.values() for path in container.paths)
        yield from (mount.source for mount in state.mounts.values() if mount.source.startswith("/"))
        for path, file in self._after.files.items():
            if (file.target or file.text) and tops.isdisjoint((path, *ancestors(path))):
                if file.target:
                    yield self._tree.resolve(path)
                texts.append(file.text)
        for text in texts:
            if any(root in text for root in roots):
                yield from absolute_paths(without_comments(text))
