"""Running the verifier around commands on a real node, without the playbooks."""

import secrets
import time

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import load_provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import trace
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import (
    CheckRun,
    Reboot,
    Setup,
    TaskUsed,
    Trial,
    TrialNode,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._prove.jobs import run_jobs
from ansible_collections.aftermath.lab.plugins.plugin_utils._prove.removals import Bench, try_removals
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.collect import take_snapshot
from support.lab import shell_of


def new_run(folder, expect=None, node="node1"):
    run = RunFolder(folder)
    setup = Setup(version="test", started="2026-01-01T00:00:00Z")
    nodes = {node: TrialNode(expect=expect)}
    Trial(kind="verify", setup=setup, fingerprint_key=secrets.token_hex(16), nodes=nodes).write(run.trial_file)
    return run


def record(run, *events):
    with trace.open_to_append(run.trace_file) as stream:
        stream.writelines(map(trace.encode, events))


class Observed:
    """One node from its baseline on. `expect` is a mapping as in task.yml, or None for nothing declared."""

    def __init__(self, lab, folder, expect=None, node="node1", shell="/bin/sh"):
        self.lab, self.node, self.shell = lab, node, shell
        self.run = new_run(folder, expect, node)
        self.commands = 0
        self.failures = []
        lab.wait_until_started(node)
        self.snapshot("baseline")

    def snapshot(self, phase):
        caches = [self.lab.info().images[self.node].folder] if self.shell == "/bin/sh" else []
        return take_snapshot(shell_of(self.lab, self.node, self.shell), self.run, self.node, phase, caches=caches)

    def read(self, phase):
        return Snapshot.read(self.run.snapshot_file(self.node, phase))

    def act(self, command, timeout=1200):
        """Run a command, record it as an agent's, and return its id."""
        started = time.time()
        done = self.lab.run(self.node, self.shell, f"{{\n{command}\n}} </dev/null".encode(), timeout=timeout)
        errors = done.stderr.decode(errors="replace")[-2000:]
        if done.status != 0:
            self.failures.append(f"{command!r} gave {done.status}: {errors}")
        self.commands += 1
        event = trace.Command(
            id=self.commands,
            node=self.node,
            command=command,
            started=started,
            ended=time.time(),
            status="exited",
            exit_code=done.status,
            stderr=errors,
        )
        record(self.run, event)
        return self.commands

    def finish(self, *, reboot=False):
        self.snapshot("after")
        if reboot:
            self.reboot()
        assert self.failures == []
        return judge(self.run)

    def reboot(self):
        outcome = self.lab.reboot([self.node])[self.node]
        with self.run.editing_trial() as trial:
            trial.setup.restart = "restart" if trial.setup.machines == "container" else "reboot"
            trial.nodes[self.node].reboot = Reboot(returned=outcome.returned, seconds=outcome.seconds)
        self.snapshot("rebooted")


class Watched(Observed):
    """One node through the stages of a trial. `check` is a script that succeeds if the task is done."""

    def __init__(self, lab, folder, expect, instruction="", check=None):
        super().__init__(lab, folder, expect)
        self.check = check
        with self.run.editing_trial() as trial:
            trial.kind = "evaluate"
            trial.setup.task = TaskUsed(name=folder.name, digest="", instruction=instruction)
            trial.setup.provider = lab.info().provider
            trial.setup.machines = load_provider(trial.setup.provider).machines
        lab.watch_authors([self.node], folder)

    def act(self, command, timeout=1200):
        with self.lab.watched_as(str(self.commands + 1)):
            return super().act(command, timeout)

    def prove(self):
        self.snapshot("after")
        self.lab.watch_use()
        self._record_checks("after")
        if self.check:
            self.snapshot("checked")
        self.reboot()
        self._record_checks("rebooted")
        self.lab.end_watching(saw_jobs=run_jobs(self.lab, self.run))
        try_removals(Bench(self.lab, [[self.node]], lambda: self._checks("rebooted")), self.run)
        assert self.failures == []

    def _record_checks(self, phase):
        with self.lab.watched_as("check"):
            runs = self._checks(phase)
        self.failures += [f"the check failed ({phase}): {it.detail}" for it in runs if not it.held]
        with self.run.editing_trial() as trial:
            trial.checks += runs

    def _checks(self, phase):
        if not self.check:
            return []
        done = self.lab.run(self.node, self.check, timeout=300)
        detail = done.stderr.decode(errors="replace") if done.status else None
        return [CheckRun(id="check", text="The task is done", phase=phase, held=done.status == 0, detail=detail)]


def unexplained(result):
    """With the changes for review, but for the lines of needed files."""
    unsure = (it for it in result.findings if it.review and not it.evidence.get("needed"))
    return counting(result) | {(it.rule, it.subject) for it in unsure}


def counting(result):
    return {(finding.rule, finding.subject) for finding in result.findings if finding.counts}
