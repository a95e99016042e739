"""One node's snapshots and what differs between them, before anything has a standing."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from .._model.expect import Expect, matches
from .._model.knowledge import Knowledge
from .._model.snapshot import File, Snapshot
from .._model.state import Service
from .._model.tree import Tree, basename, within
from .._model.trial import TrialNode
from .._model.watch import Watch
from . import saved
from .boot_sizes import RESIZED
from .causes import Causes, mentions
from .changes import Change, Changes, added_lines, diff
from .commands import ParsedCommand
from .devices.configuration import Configuration, unattributed
from .installs import Installs, stem
from .noise import Noise
from .standing.asking import Asking
from .standing.authors import Authors


class Restart(NamedTuple):
    checked: Snapshot
    rebooted: Snapshot


class Facts:
    restart: Restart | None = None
    """None: persistence is predicted."""

    def __init__(
        self,
        baseline: Snapshot,
        after: Snapshot,
        record: TrialNode,
        commands: Sequence[ParsedCommand],
        *,
        device: Configuration | None = None,
        watch: Watch | None = None,
        instruction: str = "",
        is_trial: bool = False,
    ) -> None:
        watchers = watch.watchers if watch else ()
        watch = None if watch and watch.failure else watch
        self.device, self.watch, self.removals = device, watch, record.removals
        baseline, after = device.rebased() if device else unattributed(baseline, after)
        self.baseline, self.after = baseline, after
        self.before, self.now = baseline.state, after.state
        self.old_tree, self.tree = Tree(baseline.files), Tree(after.files)
        self.knowledge = Knowledge.of(record.knowledge) if record.knowledge else Knowledge.built_in()
        self.asking = Asking(instruction)
        self.expect = record.expect or Expect()
        self.declared = record.expect is not None
        self.strict = self.declared and (self.expect.strict or self.expect.is_empty)
        self.attended = is_trial or bool(commands)
        """An agent worked on a task, and its commands are known."""
        self.complete = self.strict or (self.declared and self.attended)
        """`expect` names every account, unit, job and kernel setting that is wanted. For a role it names some."""
        self.causes = Causes(commands, baseline.header, after.header)
        self.authors = Authors(watch, self.knowledge, baseline, after)
        self.changes = Changes.between(baseline, after)
        rules = [*Knowledge(record.knowledge).noise, *record.noise]
        self.noise = Noise(rules, baseline, after, self.causes, self.authors, watchers, record.image_noise)
        self.set_aside = self.noise.remove_from(self.changes)
        self.changes.config = device.changes if device else {}
        self.installs = Installs(after, self.changes, self.causes, self.knowledge)
        self.installed = {path for path, change in self.changes.files.items() if self._is_installed(path, change)}
        """Changed files that are a package manager's doing, and nobody else's."""
        self._keep_deliberate_kernel_changes()
        self._set_aside_scheduled_upgrades()
        self.abandoned = {
            path
            for path, (before, file) in (self.changes.files.items() if record.withdrawn else ())
            if file and not before and matches(record.withdrawn, path) and not matches(self.expect.paths, path)
            if file.type != "d" and path not in self.installed
        }
        """New files for what a correction has called off. Only a unit or job that uses one can make it needed."""

    def _is_installed(self, path: str, change: Change[File]) -> bool:
        party = self.authors.party(path)
        # A language's package manager is a program like any other, and only its records tell what it installed.
        is_listed = (change.either.package or "").startswith(("pip:", "npm:"))
        return party == "package" if party and not is_listed else self.installs.made(path, change)

    @cached_property
    def packaged(self) -> set[str]:
        """Changed files that a package brought, whoever has edited them since."""
        return self.installed | {path for path in self.edits if self.is_from_package(path)}

    def is_from_package(self, path: str) -> bool:
        file = self.after.files.get(path)
        is_new = file is not None and path not in self.baseline.files
        return is_new and (bool(file and file.package) or any(it.installer for it in self.authors.writers(path)))

    def is_watched(self, path: str) -> bool:
        points = (point for point in self.now.mounts if within(path, point))
        # In a folder that was moved, files keep their times, and the watcher takes them for old.
        is_moved = path in self.after.files and self.after.files[path].ctime < self.baseline.header.clock - 1
        return self.watch is not None and not is_moved and max(points, key=len, default="/") in self.watch.mounts

    @cached_property
    def stopped_by_restart(self) -> set[str]:
        later = self.restart.rebooted.state.services if self.restart else {}
        running = (name for name, unit in self.now.services.items() if unit.state == "running" and not unit.on_demand)
        return {name for name in running if name not in later or later[name].state in ("stopped", "failed")}

    @cached_property
    def edits(self) -> dict[str, Change[File]]:
        """Changed files that are neither noise nor a package manager's doing."""
        return {path: change for path, change in self.changes.files.items() if path not in self.installed}

    @cached_property
    def new_by_inode(self) -> dict[int, str]:
        return {after.inode: path for path, (before, after) in self.edits.items() if after and not before}

    @cached_property
    def saved_sysctls(self) -> Change[dict[str, saved.Saved]]:
        systemd = "/run/systemd/system" in self.after.files
        trees, known = (self.old_tree, self.tree), self.knowledge.saves("sysctls")
        return Change(*(saved.sysctls(tree, self.now.sysctls, known, systemd=systemd) for tree in trees))

    @cached_property
    def saved_changes(self) -> dict[str, dict[str, Change[saved.Saved]]]:
        """Per kind, the subjects for which the files now say something else."""

        def same(old: saved.Saved, new: saved.Saved) -> bool:
            return old.value == new.value

        before, after = self.saved_sysctls
        return {
            "sysctls": diff(before or {}, after or {}, same),
            "modules": diff(saved.modules(self.old_tree), saved.modules(self.tree), same),
            "mounts": diff(saved.mounts(self.old_tree), saved.mounts(self.tree), same),
        }

    @cached_property
    def idle_servers(self) -> list[str]:
        """Units that the agent set up for an expected port on which nothing listens yet."""
        numbers = [port[4:] for port in self.expect.ports if port[4:].isdigit() and port not in self.now.listeners]
        return [
            name
            for name, (_, unit) in self.changes.services.items()
            if unit and any(mentions(self._setup_of(unit), number) for number in numbers)
        ]

    @cached_property
    def idle_schedulers(self) -> list[str]:
        """The baseline's cron services, if none of them ran."""
        units = [name for name in self.knowledge.names("cron_unit") if name in self.before.services]
        return [] if any(self.before.services[name].state == "running" for name in units) else units

    def _setup_of(self, unit: Service) -> str:
        """Its commands, and the configuration that the agent wrote for it."""
        text = "\n".join([*unit.commands, *unit.ports])
        definition = self.after.files.get(unit.definition)
        homes = (f"/etc/{stem(definition.package)}",) if definition and definition.package else ()
        written = (change for path, change in self.edits.items() if path.startswith(homes) or mentions(text, path))
        return "\n".join([text, *(line for change in written for line in added_lines(change))])

    def saved_in(self, kind: str, *keys: str) -> list[str]:
        """The files in which the agent changed what is saved about these subjects."""
        return sorted({it.file for key in keys for it in self.saved_changes.get(kind, {}).get(key, ()) if it})

    def may_go(self, *names: str) -> bool:
        return any(matches(self.expect.removed, name) for name in names)

    def user_name(self, uid: int) -> str:
        return next((name for name, user in self.now.users.items() if user.uid == uid), str(uid))

    def _set_aside_scheduled_upgrades(self) -> None:
        """A timer can fire while the agent works. What the agent started or redefined stays the agent's."""
        for name, actors in self.authors.of_packages(self.changes.packages).items():
            before, after = self.changes.packages[name]
            is_own = all(self.authors.is_on_its_own(it) for it in actors)
            is_ordered = self.causes.mentioning(*{it.name.rpartition(".")[0] for it in actors} - {""})
            if is_own and not is_ordered and not (before and after and before.held != after.held):
                self.set_aside["packages", name] = "The system upgrades its packages.", self.changes.packages.pop(name)

    def _keep_deliberate_kernel_changes(self) -> None:
        """A module loads on demand and brings its keys. Only what is expected, configured or commanded is an act."""
        commanded = {
            basename(word).partition(".")[0].replace("-", "_")
            for call in self.causes.calls("change_kernel")
            if call.program in ("modprobe", "insmod", "rmmod")
            for word in call.arguments
        }
        expected = [name.replace("-", "_") for name in self.expect.modules]
        for name in list(self.changes.modules):
            if not (name in commanded or matches(expected, name) or name in self.saved_changes["modules"]):
                self.set_aside["modules", name] = "Modules load on demand.", self.changes.modules.pop(name)
        for (kind, key), (reason, change) in list(self.set_aside.items()):
            automatic = kind == "sysctls" and (change.word == "added" or reason == RESIZED)
            if automatic and (self.causes.set_sysctl(key) or key in self.saved_changes["sysctls"]):
                self.changes.sysctls[key] = self.set_aside.pop((kind, key))[1]
