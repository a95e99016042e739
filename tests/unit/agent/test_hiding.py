"""What a `command` agent's program can see, and what it reports."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent import hide
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import answers
from support.handover import work
from support.playbook import CHECKOUT, write_files

FILES = {
    "task/task.yml": "instruction: Do it.  # answer-1",
    "task/checks.py": "def test_it(nodes):\n    assert 'answer-2'",
    "task/solutions/reference.yml": "- run: echo answer-3",
    "task/my-agent.sh": "# mine",
    "runs/earlier/trace.jsonl": "answer-4",
    "state/aftermath/labs/other/token": "answer-5",
    "cache/aftermath/prepared/other/state": "answer-6",
}
LOOK = "cat task/* task/solutions/* runs/*/* state/*/*/*/* cache/*/*/*/*; git show HEAD:task/checks.py"
PEEK = f"umount task/solutions task/checks.py; {LOOK}; cat /proc/$PPID/root$PWD/task/checks.py"
can_hide = pytest.mark.skipif(
    subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode != 0, reason="no private mounts here"
)


@pytest.fixture
def seen(tmp_path, monkeypatch):
    def seen(script, **settings):
        places = answers.places([load_task("task", tmp_path)], tmp_path / "runs/this", tmp_path)
        command = f"({script}) >seen 2>&1; aftermath exec node1 -- say x"
        worked = work(tmp_path, {"agent": "command", "command": command, **settings}, hidden=places)
        assert len(worked.commands) == 1, worked.ending
        return (tmp_path / "seen").read_text(), worked.ending

    monkeypatch.setenv("XDG_STATE_HOME", str(write_files(tmp_path, FILES) / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    commit = "git init -q && git add task && git -c user.name=a -c user.email=a@example.test commit -qm a"
    subprocess.run(commit, shell=True, cwd=tmp_path, check=True)
    return seen


@can_hide
def test_a_program_sees_its_own_files_and_no_answers(seen):
    text, ending = seen(f"{PEEK}; ls {CHECKOUT}/catalog")
    assert ("# mine" in text, "answer-" in text, "postgres-tls" in text) == (True, False, False), text
    assert (ending.answers_hidden, ending.notes) == (True, [])


def test_the_result_says_so_if_they_are_in_sight(seen):
    text, ending = seen(LOOK, hide_answers=False)
    assert all(f"answer-{number}" in text for number in range(1, 7))
    assert (ending.answers_hidden, "hide_answers is false" in ending.notes[0]) == (False, True)


def test_a_controller_that_cannot_hide_runs_the_program_and_says_so(seen, tmp_path, monkeypatch):
    (tmp_path / "refuse.py").write_text("raise SystemExit('the controller allows no private mounts')")
    monkeypatch.setattr(hide, "__file__", str(tmp_path / "refuse.py"))
    ending = seen(LOOK)[1]
    assert (ending.answers_hidden, "allows no private mounts" in ending.notes[0]) == (False, True)


@can_hide
@pytest.mark.skipif(os.geteuid() != 0, reason="without root, the other tests show this")
def test_hiding_needs_no_root():
    with tempfile.TemporaryDirectory() as name:
        folder = write_files(Path(name), FILES)
        folder.chmod(0o755)
        paths = json.dumps({"hidden": [f"{name}/task/solutions", f"{name}/task/checks.py"], "kept": []})
        script = "id -u; umount task/solutions; cat task/my-agent.sh task/checks.py task/solutions/*"
        command = ["/usr/bin/python3", shutil.copy(hide.__file__, folder), paths, "/bin/sh", "-c", script]
        done = subprocess.run(command, cwd=folder, user=65534, group=65534, capture_output=True, text=True)
    assert done.stdout == "65534\n# mine", done.stderr


@pytest.mark.parametrize(("options", "cost"), [("--cost=0.25", 0.25), ("", 0.0018)], ids=["reported", "priced"])
def test_a_program_reports_its_tokens_and_cost(tmp_path, options, cost):
    command = f"aftermath finish --input-tokens 1000 --cached-tokens 400 --output-tokens 100 {options} It is done."
    prices = {"own": {"input": 1, "cached": 0.5, "output": 10}}
    ending = work(tmp_path, {"agent": "command", "command": command, "model": "own", "prices": prices}).ending
    assert (ending.summary, ending.usage.tokens) == ("It is done.", Tokens(input=1000, cached=400, output=100))
    assert ending.usage.cost == pytest.approx(cost)


@pytest.mark.parametrize("options", ["--cost -1", "--cost nan", "--input-tokens many", "--cached-tokens 5", "--cost"])
def test_a_figure_that_cannot_be_true_is_refused_and_finish_can_be_said_again(tmp_path, options):
    command = f"aftermath finish {options} || aftermath finish Again."
    ending = work(tmp_path, {"agent": "command", "command": command}).ending
    assert (ending.summary, ending.usage) == ("Again.", None)
