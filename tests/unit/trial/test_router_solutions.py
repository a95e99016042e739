"""A solution's name means the file for the routers' own system, where the task has one."""

from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.validation import Validation
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.casting import cast
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import Play
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.variables import Variables
from support.playbook import write_files

STEP = "- {node: a, run: 'true'}"


@pytest.fixture
def task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    solutions = ("reference", "careless", "reference-vyos", "reference-openwrt", "careless-openwrt", "reference-linux")
    files = {
        "task/task.yml": "instruction: Route.\ncareless: residue.file\nnodes: {a: {role: router}, b: {role: router}}",
        "task/checks.py": "def test_a(): pass",
        "mine.yml": "{base: vyos, file: mine.iso}",
    }
    write_files(tmp_path, files | {f"task/solutions/{name}.yml": STEP for name in solutions})
    return load_task("task", tmp_path)


def chosen(task, lab=None, **variables):
    named = {f"aftermath_{name}": value for name, value in {"agent": "replay", **variables}.items()}
    casting, used = cast(Play(named, base=Path.cwd()), Variables(named), task, lab)
    assert casting.solution.stem == used.solution
    return used.solution


@pytest.mark.parametrize(
    ("variables", "solution"),
    [
        ({}, "reference"),
        ({"router": "vyos"}, "reference-vyos"),
        ({"router": "mine.yml,vyos"}, "reference-vyos"),
        ({"router": "vyos,openwrt"}, "reference"),
        ({"router": "vyos,debian-router"}, "reference"),
        ({"router": "sonic"}, "reference"),
        ({"router": "vyos", "solution": "careless"}, "careless"),
        ({"router": "openwrt", "agent": {"agent": "replay", "solution": "Careless"}}, "careless-openwrt"),
        ({"router": "vyos", "solution": "task/solutions/reference.yml"}, "reference"),
        ({"router": "an image of the cloud's", "provider": "openstack"}, "reference"),
    ],
)
def test_the_replay_agent(task, variables, solution):
    assert chosen(task, **variables) == solution


def test_a_lab_that_exists_decides(task):
    assert chosen(task, LabSpec.for_task(task, routers=["vyos"])) == "reference-vyos"


@pytest.mark.parametrize(
    ("router", "solutions"),
    [
        (None, {"reference", "careless"}),
        ("openwrt", {"reference-openwrt", "careless-openwrt"}),
        ("vyos", {"reference-vyos"}),
    ],
)
def test_validate(task, router, solutions):
    said = []
    (proof,) = Validation(["task"], {"routers": router}, said.append).proofs

    agents = [entry.cell.variables["aftermath_agent"] for arm, entry in proof.entries.items() if arm != "nop"]
    assert {Path(agent["solution"]).stem for agent in agents} == solutions
    assert any("careless trial is left out" in line for line in said) == (router == "vyos")
