import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import folder
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.plan import plan_trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import Play
from support.playbook import write_files


@pytest.fixture
def plan(tmp_path):
    write_files(tmp_path, {"task/task.yml": "instruction: Rest.", "task/checks.py": "def test_a(): pass"})

    def plan(groups=None, **variables):
        variables = {"task": "task", "agent": "nop", "mirrors": "http://127.0.0.1:9/debian", **variables}
        named = {f"aftermath_{name}": value for name, value in variables.items()}
        return plan_trial(Play(named, base=tmp_path, groups=groups or {}))["plan"]

    return plan


@pytest.mark.parametrize(
    ("variables", "files", "message"),
    [
        ({"task": " "}, {}, "aftermath_task is required"),
        ({"task": ["task"]}, {}, "aftermath_task must be a name"),
        ({"agent": None}, {}, "aftermath_agent is required"),
        ({"agent": "nope"}, {}, "agent 'nope'"),
        ({"image": "debian21"}, {}, "aftermath_image: unknown image 'debian21'"),
        ({"provider": "vmware"}, {}, "provider 'vmware'"),
        ({"reboot": "flase"}, {}, "aftermath_reboot must be true or false"),
        ({"keep": "maybe"}, {}, "aftermath_keep must be true or false"),
        ({"prove": True, "keep": True}, {}, "aftermath_prove cannot be true.* machines that stay"),
        ({"prove": True, "reboot": False}, {}, "aftermath_prove cannot be true.* aftermath_reboot is false"),
        ({"knowledge": {"name": "a", "setings": []}}, {}, "aftermath_knowledge.*did you mean 'settings'"),
        ({"fail_on": "hihg"}, {}, "did you mean 'high'"),
        ({"rebot": False}, {}, "did you mean 'aftermath_reboot'"),
        ({"policy": "policy.yml"}, {}, "Cannot read .*policy.yml"),
        ({"seed": "1.5"}, {}, "aftermath_seed must be a whole number"),
        ({"lab": "0123456789ab"}, {}, "No lab 0123456789ab"),
        ({"egress": {"mdoe": "none"}}, {}, "did you mean 'mode'"),
        ({"groups": {"aftermath_nodes": ["web1"]}}, {}, "has web1 in it"),
        ({"run_dir": "task/task.yml"}, {}, "is not a folder"),
        ({"run_dir": "task/task.yml/run"}, {}, "Cannot create the run folder"),
        ({"agent": "replay"}, {}, "unknown solution 'reference'"),
        ({"agent": "replay"}, {"task/solutions/reference.yml": "- hosts: all\n  tasks: []"}, "is a playbook"),
        ({}, {"task/checks.py": "def helper(): pass"}, "checks.py"),
        ({}, {"task/task.yml": "instruction: a\nnodes: {db: {image: suse}}"}, "task.yml: nodes.db.image: unknown"),
    ],
)
def test_bad_input_is_refused_before_there_is_a_run_folder(plan, tmp_path, variables, files, message):
    write_files(tmp_path, files)
    with pytest.raises(InputError, match=message):
        plan(**variables)
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(("typed", "meant"), [("false", False), ("No", False), (False, False), ("true", True)])
def test_booleans_that_arrive_as_text_mean_what_they_say(plan, typed, meant):
    planned = plan(reboot=typed, keep=typed)
    assert (planned["reboot"], planned["keep"]) == (meant, meant)


def test_each_run_gets_a_private_folder_of_its_own(plan, tmp_path):
    folders = {Path(plan()["run_dir"]) for _ in range(3)}
    assert folders == set((tmp_path / "runs").iterdir())
    assert [stat.S_IMODE(path.stat().st_mode) for path in folders] == [0o700] * 3


def test_an_empty_folder_is_taken_and_made_private(plan, tmp_path):
    (tmp_path / "empty").mkdir(mode=0o755)
    assert plan(run_dir="empty")["run_dir"] == str(tmp_path / "empty")
    assert stat.S_IMODE((tmp_path / "empty").stat().st_mode) == 0o700


def test_of_runs_that_race_for_a_folder_one_wins(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        for attempt in range(30):
            claims = [pool.submit(folder.claim, tmp_path / str(attempt), "trial.json") for _ in range(8)]
            assert sum("already in use" in str(claim.exception()) for claim in claims) == 7


def test_logins_stay_out_of_the_plan_and_the_run_folder(plan):
    planned = plan(egress={"upstream": "http://me:hunter2@127.0.0.1:9"}, mirrors="http://me:hunter2@127.0.0.1:9/debian")
    assert "hunter2" not in str(planned) + (Path(planned["run_dir"]) / "trial.json").read_text()


@pytest.mark.parametrize(
    ("variables", "proves"),
    [
        ({}, True),
        ({"prove": "true"}, True),
        ({"prove": "false"}, False),
        ({"keep": True}, False),
        ({"reboot": False}, False),
    ],
)
def test_removals_are_tried_only_on_nodes_that_restart_and_then_go(plan, variables, proves):
    assert plan(**variables)["prove"] is proves


def test_a_sites_knowledge_is_stored_with_the_trial(plan, tmp_path):
    write_files(tmp_path, {"known/app.yml": "{name: app, settings: [{line: open, effect: unsafe, reason: No.}]}"})
    run = RunFolder(Path(plan(knowledge="known")["run_dir"]))
    (tmp_path / "known/app.yml").unlink()
    (product,) = run.read_trial().nodes["node1"].knowledge
    assert (product.name, product.settings[0].line) == ("app", "open")
