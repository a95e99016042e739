"""Synthetic snapshots, for the cases of the judge that need no guest."""

from copy import deepcopy
from itertools import count

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Details, File, Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import SecretMark, User
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import ancestors
from support.verifier import new_run, record

KEY = SecretMark("private_key", "f1", "p1")


class World:
    """One node. Set it up, call `begin`, change it, and call `judge`."""

    def __init__(self, folder):
        self.folder = folder
        self.now = Snapshot(Header(node="node1"))
        self.state.users["root"] = User(uid=0, gid=0, home="/root", shell="/bin/sh", groups=("root",))
        self._clock = count(1)
        for path in ("/etc/a", "/tmp/a", "/root/a", "/opt/a", "/srv/a", "/var/log/a"):
            self.write(path, "old = 1")

    @property
    def state(self):
        return self.now.state

    def write(self, path, text="new = 1", *, mode=0o644, uid=0, secrets=(), **details):
        for folder in ancestors(path):
            self.now.files.setdefault(folder, File("d", 0o755, 0, 0, 0, 0.0, next(self._clock)))
        tick, old = next(self._clock), self.now.files.get(path)
        self.now.files[path] = File(
            "f", mode, uid, 0, len(text), float(tick), old.inode if old else tick, digest=text or "empty", form="text",
            details=Details(text, tuple(secrets), **details),
        )  # fmt: skip

    def begin(self):
        self.baseline = deepcopy(self.now)
        return self

    def store(self, expect=(), commands=(), **node):
        """By default nothing is expected. `expect=None` declares nothing."""
        self.run = new_run(self.folder, None if expect is None else dict(expect))
        with self.run.editing_trial() as trial:
            trial.nodes["node1"] = trial.nodes["node1"].model_validate({**dict(trial.nodes["node1"]), **node})
        self.baseline.write(self.run.snapshot_file("node1", "baseline"))
        self.now.write(self.run.snapshot_file("node1", "after"))
        for number, command in enumerate(commands, 1):
            fields = {"command": command} if isinstance(command, str) else command
            record(
                self.run, Command(id=number, node="node1", started=-9, ended=-8, status="exited", exit_code=0, **fields)
            )
        return self.run

    def judge(self, expect=(), **node):
        return judge_and_store(self.store(expect, **node))
