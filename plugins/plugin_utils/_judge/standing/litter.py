"""Positive signs that a new file is litter: it is a copy of another, a dump, or named for a passing purpose."""

from __future__ import annotations

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property

from ..._analysis import places
from ..._model.snapshot import File
from ..._model.state import FIRST_PERSON_UID
from ..._model.tree import ancestors, basename, parent
from ..facts import Facts

_ALIKE = 0.6
_SHORT = 200
_LARGEST_FAMILY = 3
# Spools and caches have folders with these names for good.
_LASTING_FOLDERS = ("tmp", "temp", "new", "old", "saved")


class Litter:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._signs: dict[str, str | None] = {}

    def sign(self, path: str) -> str | None:
        """What it is, in words, if anything marks it or a new folder above it as litter."""
        if path not in self._signs:
            change = self._facts.edits.get(path)
            is_new = change is not None and change.word == "added" and not self._is_asked_for(path)
            self._signs[path] = (self._own_sign(path) or self.sign(parent(path))) if is_new else None
        return self._signs[path]

    def bars(self, path: str) -> bool:
        """Whether only being named outright can make it needed. Looking like an old version is enough for that."""
        facts = self._facts
        is_new = path in facts.edits and not facts.edits[path].before and not self._is_asked_for(path)
        looks_old = is_new and (self._is_old_version(path) or self._is_draft(path)) and not self._is_services(path)
        return bool(looks_old or self.sign(path))

    def is_by_product(self, path: str) -> bool:
        """A tool's own bookkeeping: it put the file where programs keep such things, under a name of its own."""
        facts = self._facts
        writers = facts.authors.writers(path)
        is_tools = bool(writers) and not any(it.origin != "command" or facts.authors.is_hand(it) for it in writers)
        is_kept = path.startswith(("/var/", "/etc/", "/run/")) or (places.is_working_place(path) and "/." in path)
        spellings = basename(path), basename(path).rpartition(".")[0]
        return is_tools and is_kept and not places.is_temporary(path) and not facts.causes.mentioning(*spellings)

    def original_of(self, path: str) -> str | None:
        """Known by its content or by the command that made it. The name only says where to look."""
        facts, file = self._facts, self._facts.after.files[path]
        if facts.device and path in facts.device.layers.originals:  # their text is stored only as a tree
            return facts.device.layers.originals[path]
        copy = facts.causes.copy_that_made(path)
        for original in self._namesakes(path):
            if copy and copy.way in ("copy", "move") and copy.source == original:
                return original
            versions = (snapshot.files.get(original) for snapshot in (facts.after, facts.baseline))
            if any(it and _is_alike(file, it) for it in versions):
                return original
        return None

    def _is_asked_for(self, path: str) -> bool:
        return path in self._facts.expect.paths or self._facts.asking.names_path(path)

    def _own_sign(self, path: str) -> str | None:
        facts, file = self._facts, self._facts.after.files[path]
        if self._is_services(path):
            # A service names its own files as it likes. Only what the agent had it make is the agent's.
            is_ordered = file.type == "f" and self._is_spelt(path)
            if is_ordered and path.startswith(("/tmp/", "/var/tmp/")) and facts.causes.mentioning(path):
                return "temporary file"
            return "test file" if is_ordered and self._scratch_word(path, ("test", "dummy", "probe")) else None
        if self._is_part_of_more(path):
            return None
        if original := self.original_of(path):
            return f"copy of {original}"
        if basename(path) == "nohup.out":
            return "output of a background job"
        has_say = facts.attended and (facts.authors.by_hand(path) or self._is_spelt(path) or self._is_old_version(path))
        return "scratch file" if has_say and self._scratch_word(path) else None

    def _is_services(self, path: str) -> bool:
        """`cp -a` keeps the owner, so unwatched only the trace can tell a service's copy from the agent's."""
        facts, party = self._facts, self._facts.authors.party(path)
        if party or not 0 < facts.after.files[path].uid < FIRST_PERSON_UID:
            return party == "service"
        ending = re.search(r"[._-]\w+\Z", path)
        is_spelt = self._is_spelt(path) or any(ending and ending[0] in it.text for it in facts.causes.commands)
        return not (is_spelt and places.original_of(path))

    def _is_old_version(self, path: str) -> bool:
        """An ending such as `.bak` says nothing by itself, since a backup job's own output has one."""
        facts, original = self._facts, places.original_of(path)
        is_beside = original in facts.after.files or original in facts.baseline.files
        return bool(original and (is_beside or facts.causes.copy_that_made(path)))

    def _is_draft(self, path: str) -> bool:
        undrafted = re.sub(r"[._-](?:v\d|new|old|draft)(?=\.[^/]*$|$)", "", path)
        return undrafted != path and undrafted in self._facts.after.files

    def _is_spelt(self, path: str) -> bool:
        return bool(self._facts.causes.mentioning(basename(path)))

    def _is_part_of_more(self, path: str) -> bool:
        """An unpacked or generated tree has its own `tests` and `.orig`."""
        facts = self._facts
        in_new_folder = any(it in facts.edits and not facts.edits[it].before for it in ancestors(path))
        writers = facts.authors.writers(path)
        return (
            in_new_folder
            and bool(writers)
            and self._family_sizes[writers[0].call] > _LARGEST_FAMILY
            and not (self._is_spelt(path))
        )

    @cached_property
    def _family_sizes(self) -> Counter[int]:
        authors = self._facts.authors
        return Counter(call for path in self._facts.edits for call in {it.call for it in authors.writers(path)} - {0})

    def _scratch_word(self, path: str, starts: tuple[str, ...] = ("",)) -> bool:
        facts, name = self._facts, basename(path).lower()
        if facts.after.files[path].type == "d" and name in _LASTING_FOLDERS:
            return False
        if self._is_old_version(path) and not re.search(r"\d{4}", name) and starts == ("",):
            return True
        if (stem := places.original_of(path)) and not self._is_old_version(path):
            name = basename(stem).lower()
        words = [word for word in re.findall(r"[a-z]+", name) if word.startswith(starts)]
        words = [word for word in words if facts.knowledge.has("scratch_word", word) and not facts.asking.names(word)]
        return any(word not in self._software for word in words) or (starts == ("",) and self._is_draft(path))

    @cached_property
    def _software(self) -> set[str]:
        expect = self._facts.expect
        return set(re.findall(r"[a-z]+", " ".join([*expect.packages, *expect.services, *expect.accounts]).lower()))

    def _namesakes(self, path: str) -> list[str]:
        """The files beside it whose name it carries on, the longest first."""
        facts, folder, name = self._facts, parent(path).rstrip("/"), basename(path)
        if places.is_log(path):
            return []
        starts = [name[: it.start()] for it in re.finditer(r"[._~#-]", name) if it.start()][::-1]
        found = [f"{folder}/{start}" for start in starts] + [places.original_of(path) or ""]
        # `site-a` beside `site` is a sister, and `site.conf-a` a copy.
        found = [it for it in found if "." in basename(it)[1:] or path[len(it) :].startswith((".", "~"))]
        return [it for it in found if it in facts.after.files or it in facts.baseline.files]


def _is_alike(copy: File, original: File) -> bool:
    if copy.type != original.type or copy.type != "f":
        return False
    if copy.digest and copy.digest == original.digest and copy.size:
        return True
    texts = (it for it in (original.details.text, original.details.shipped) if it and copy.text)
    return any(_likeness(copy.text, text) >= _ALIKE for text in texts)


def _likeness(one: str, other: str) -> float:
    if max(len(one), len(other)) <= _SHORT:
        return SequenceMatcher(None, one, other).ratio()
    lines, others = set(one.splitlines()), set(other.splitlines())
    return 2 * len(lines & others) / (len(lines) + len(others))
