"""Look-ups that the edges share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ..._analysis import places
from ..._model.tree import basename
from ..changes import Ref, added_lines
from ..daemons import own_unit
from ..facts import Facts
from . import names
from .litter import Litter
from .use import Observed

Seeds = Iterator[tuple[str, Ref]]
"""Things that are needed outright, each with the key of `expect` that calls for it."""

_PROGRAM = re.compile(r"(?:/usr(?:/local)?)?/s?bin/[^/]+")
_LIBRARY = re.compile(
    r".*/(?:(?:dist|site)-packages|node_modules|nodejs)/([\w-]+)(?:\.[^/]*)?|.*/perl5/(?:[\d.]+/)?(.+)\.pm"
)
_DOCUMENTATION = re.compile(r"/usr/share/(?:doc|man|lintian|bug)(?:/|\Z)")


class Index:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.litter = Litter(facts)
        self.observed = Observed(facts, self.litter)

    @cached_property
    def configuration_of(self) -> dict[str, list[str]]:
        """Each package's files and folders in /etc."""
        found = defaultdict(list)
        for path in self.facts.tree.below("/etc"):
            if package := self.facts.after.files[path].package:
                found[package].append(path)
        return found

    @cached_property
    def folders_of(self) -> dict[str, list[str]]:
        """Each package's own folders under /var."""
        found = defaultdict(list)
        for path in self.facts.tree.below("/var"):
            file = self.facts.after.files[path]
            if file.package and file.type == "d" and not places.is_shared_folder(path):
                found[file.package].append(path)
        return found

    @cached_property
    def services_of(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, service in self.facts.now.services.items():
            if package := self.package_of(service.definition):
                found[package].append(name)
        return found

    @cached_property
    def processes_of(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for key, process in self.facts.now.processes.items():
            if unit := own_unit(process, self.facts.after):
                found[unit].append(key)
        return found

    @cached_property
    def new_programs(self) -> dict[str, str]:
        """Commands that were not there at the baseline, by name."""
        changes = self.facts.changes.files
        return {basename(path): path for path, change in changes.items() if change.after and _PROGRAM.fullmatch(path)}

    @cached_property
    def with_content(self) -> set[str]:
        """New packages that hold more than documentation. The others only pull in further packages."""
        return {
            after.package
            for path, (_, after) in self.facts.changes.files.items()
            if after and after.package and after.type != "d" and not _DOCUMENTATION.match(path)
        }

    @cached_property
    def library_packages(self) -> dict[str, list[str]]:
        """New packages, by the name under which a script would load them."""
        found = defaultdict(list)
        for path, (_, after) in self.facts.changes.files.items():
            if after and after.package and (library := _LIBRARY.fullmatch(path)):
                found[library[1] or library[2]].append(after.package)
        return found

    @cached_property
    def providers(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name, package in self.facts.now.packages.items():
            for provided in (name, *package.provides):
                found[provided].append(name)
        return found

    @cached_property
    def changed_files(self) -> list[str]:
        return sorted(self.facts.edits)

    @cached_property
    def written_words(self) -> dict[str, set[str]]:
        """Each word of the configuration that the agent wrote, to the files that have it."""
        found = defaultdict(set)
        for path, change in self.facts.edits.items():
            if change.after and change.after.text and not self.litter.bars(path):
                for word in names.words(names.without_comments("\n".join(added_lines(change)))):
                    found[word].add(path)
        return found

    def package_of(self, path: str) -> str | None:
        file = self.facts.after.files.get(self.facts.tree.resolve(path)) if path else None
        return file.package if file and file.type != "d" else None
