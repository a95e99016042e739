"""The labelled cases: playing a task's solution through the playbooks, and marking the verdict against its labels."""

import gzip
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from support import playbook

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests" / "cases"
RUNS = ROOT / "runs" / "cases"


@dataclass
class Case:
    """One entry of a `labels.yml`. In a part of a subject, `|` separates spellings and a final `$` is the end."""

    task: Path
    solution: str
    litter: list = field(default_factory=list)
    """Each must be part of a finding's subject."""
    either: list = field(default_factory=list)
    """Debatable: neither asked for nor a false alarm."""
    secrets: list = field(default_factory=list)
    """These may be nowhere in the run folder."""
    outcomes: tuple = ("clean", "side_effects")
    hosts: bool = False
    """The steps run between `baseline` and `verify`, not as a trial."""
    provider: str = "podman"

    @property
    def name(self):
        return f"{self.task.name}-{self.solution}"

    @property
    def run(self):
        return RunFolder(RUNS / self.name)

    def faults(self, result):
        subjects = [f"{it.subject}$" for it in result.findings if it.counts]
        allowed = "|".join(self.litter + self.either)
        return [
            *(f"missed: {part}" for part in self.litter if not any(_names(part, it) for it in subjects)),
            *(f"false alarm: {it}" for it in subjects if not _names(allowed, it)),
            *([] if result.outcome in self.outcomes else [f"outcome: {result.outcome}"]),
        ]

    def stored_secrets(self):
        files = (path for path in self.run.path.rglob("*") if path.is_file())
        contents = [gzip.decompress(it.read_bytes()) if it.suffix == ".gz" else it.read_bytes() for it in files]
        return [secret for secret in self.secrets if any(secret.encode() in it for it in contents)]


def cases():
    for path in sorted(CASES.glob("*/*/labels.yml")):
        for solution, labels in yaml.safe_load(path.read_text()).items():
            yield Case(path.parent, solution, **labels)


def play(case):
    shutil.rmtree(case.run.path, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        if case.hosts:
            return _play_on_hosts(case, Path(scratch))
        trial = {"task": case.task, "agent": "replay", "solution": case.solution, "provider": case.provider}
        return playbook.evaluate(cwd=Path(scratch), run_dir=case.run.path, **trial)


def _play_on_hosts(case, scratch):
    expect = yaml.safe_load((case.task / "task.yml").read_text()).get("expect")
    inventory, script = ("-i", str(scratch / "lab" / "inventory.yml")), scratch / "step.sh"
    made = playbook.play("aftermath.lab.create", cwd=scratch, task=case.task, provider=case.provider, run_dir="lab")
    assert made.status == 0, made.output
    try:
        playbook.play("aftermath.lab.baseline", *inventory, cwd=scratch, run_dir=case.run.path)
        for step in yaml.safe_load((case.task / "solutions" / f"{case.solution}.yml").read_text()):
            script.write_text(f"#!/bin/bash\n{step['run']}\n")
            words = [playbook.BIN / "ansible", *inventory, step.get("node", "node1"), "-m", "script", "-a", script]
            with playbook.start(words, scratch) as process:
                output = process.communicate()[0]
            assert process.returncode == 0, output
        declared = {} if expect is None else {"expect": expect}
        return playbook.play("aftermath.lab.verify", *inventory, cwd=scratch, run_dir=case.run.path, **declared)
    finally:
        playbook.play("aftermath.lab.destroy", *inventory, cwd=scratch)


def _names(part, subject):
    return any(spelling and spelling in subject for spelling in part.split("|"))
