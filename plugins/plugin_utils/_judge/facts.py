"""One node's snapshots and what differs between them, before anything is explained."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from .._model.expect import Expect, matches
from .._model.site import NoiseRule
from .._model.snapshot import File, Snapshot
from .._model.state import Service
from .._model.tree import Tree, basename
from . import saved
from .boot_sizes import RESIZED
from .causes import Causes, mentions
from .changes import Change, Changes, added_lines, diff
from .commands import ParsedCommand
from .devices.configuration import Configuration, unattributed
from .installs import Installs, stem
from .noise import Noise


class Facts:
    def __init__(
        self,
        baseline: Snapshot,
        after: Snapshot,
        expect: Expect | None,
        commands: Sequence[ParsedCommand],
        site_noise: Iterable[NoiseRule],
        device: Configuration | None = None,
    ) -> None:
        self.device = device
        baseline, after = device.rebased() if device else unattributed(baseline, after)
        self.baseline, self.after = baseline, after
        self.before, self.now = baseline.state, after.state
        self.old_tree, self.tree = Tree(baseline.files), Tree(after.files)
        self.declared = expect is not None
        self.expect = expect or Expect()
        self.causes = Causes(commands, baseline.header, after.header)
        self.changes = Changes.between(baseline, after)
        self.noise = Noise(site_noise, baseline, after, self.causes)
        self.set_aside = self.noise.remove_from(self.changes)
        self.changes.config = device.changes if device else {}
        self.installs = Installs(after, self.changes, self.causes)
        self.installed = {path for path, change in self.changes.files.items() if self.installs.made(path, change)}
        """Changed files that are a package manager's doing."""
        self._keep_deliberate_kernel_changes()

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
        return Change(*(saved.sysctls(tree, self.now.sysctls, systemd=systemd) for tree in (self.old_tree, self.tree)))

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

    def _setup_of(self, unit: Service) -> str:
        """Its commands, and the configuration that the agent wrote for it."""
        text = "\n".join([*unit.commands, *unit.ports])
        definition = self.after.files.get(unit.files[0]) if unit.files else None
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
