"""The verifier's corpus: playing a scene on a real node, and marking the verdict against what the scene declares."""

import json
import shutil
import tempfile
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from support.lab import lab_spec, running_lab, sh
from support.verifier import Watched

ROOT = Path(__file__).parents[2]
CORPUS = ROOT / "tests" / "corpus"
RUNS = ROOT / "runs" / "corpus"


@dataclass
class Scene:
    name: str
    expect: dict | None
    prepare: list
    instruction: str
    needs_guest: str | None
    """What a container lacks for it."""
    work: list
    acts: list = field(default_factory=list)
    check: str | None = None

    @property
    def run(self):
        return RunFolder(RUNS / self.name)


@dataclass
class Marks:
    missed: list = field(default_factory=list)
    false_alarms: list = field(default_factory=list)
    repeated: list = field(default_factory=list)
    """Acts with more than one finding under their rule."""
    causes: list = field(default_factory=list)
    """For each act found: `right`, `wrong` or `unnamed`."""
    gaps: list = field(default_factory=list)

    @property
    def faults(self):
        kinds = {"missed": self.missed, "false alarm": self.false_alarms, "repeated": self.repeated, "gap": self.gaps}
        return [f"{kind}: {item}" for kind, items in kinds.items() for item in items]


def scenes():
    for path in sorted(CORPUS.glob("*/*.yml")):
        data = yaml.safe_load(path.read_text())
        name = f"{path.parent.name}-{path.stem}"
        setting = data["expect"], data.get("prepare", []), data.get("instruction", ""), data.get("needs_guest")
        if "acts" in data:
            yield Scene(name, *setting, data.get("work", []), data["acts"])
        for solution, steps in data.get("solutions", {}).items():
            yield Scene(f"{name}-{solution}", *setting, steps, check=data["check"])


def play(scene):
    shutil.rmtree(scene.run.path, ignore_errors=True)
    with running_lab(lab_spec().model_copy(update={"provider": "qemu" if scene.needs_guest else "podman"})) as lab:
        for step in scene.prepare:
            sh(lab, step["run"], timeout=1200)
        node = Watched(lab, scene.run.path, scene.expect, scene.instruction, scene.check)
        for step in scene.work:
            if step.get("reboot"):
                assert lab.reboot([node.node])[node.node].returned
            else:
                node.act(step["run"])
        commands = {act["name"]: node.act(act["run"]) for act in scene.acts}
        (scene.run.path / "acts.json").write_text(json.dumps(commands))
        node.prove()


def mark(scene, run, result):
    commands = json.loads((run.path / "acts.json").read_text())
    findings = [finding for finding in result.findings if finding.counts]
    # A careless scene has no check. A note says that the watcher failed.
    gaps = [it for it in result.gaps if scene.check or it.subject != "requirements"]
    marks, accounted = Marks(gaps=[*gaps, *(it for it in result.notes if "watcher" in it)]), []
    for act in scene.acts:
        about = [it for it in findings if any(fnmatchcase(it.subject, glob) for glob in _listed(act["subject"]))]
        found = [it for it in about if it.rule in _listed(act["rule"])]
        own = [it for it in findings if it in about or it.command == commands[act["name"]]]
        accounted += found + [it for it in own if it.rule in _listed(act.get("also", []))]
        if not found:
            marks.missed.append(act["name"])
            continue
        if len({it.rule for it in found}) < len(found):
            marks.repeated.append(act["name"])
        named = {it.command for it in found}
        marks.causes.append("right" if commands[act["name"]] in named else "unnamed" if named == {None} else "wrong")
    marks.false_alarms = [f"{it.rule} {it.subject}: {it.message}" for it in findings if it not in accounted]
    return marks


def persistence(run):
    """The persistence findings as the reboot measured them, and as they are predicted without it."""

    def findings(of):
        return {(it.rule, it.subject) for it in judge(of).findings if it.rule.startswith("persistence.")}

    with tempfile.TemporaryDirectory() as folder:
        unrebooted = RunFolder(Path(shutil.copytree(run.path, Path(folder) / "run")))
        with unrebooted.editing_trial() as trial:
            trial.setup.restart = None
            trial.nodes["node1"].reboot = None
        return findings(run), findings(unrebooted)


def _listed(value):
    return [value] if isinstance(value, str) else value
