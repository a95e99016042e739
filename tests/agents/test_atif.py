"""Trajectories against Harbor's own validator."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support.peers import from_conda_forge, from_pypi, installed
from support.trajectories import BARE_RESULT, RESULT, TRACES, written

HARBOR = "0.26.0"
VALIDATE = """
import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator
validator = TrajectoryValidator()
print(json.dumps([validator.validate(sys.argv[1]), validator.errors]))
"""


def python_for_harbor():
    for name in ("python3.12", "python3.13"):
        for found in filter(None, [shutil.which(name), *sorted(Path.home().glob(f".pyenv/versions/*/bin/{name}"))]):
            if subprocess.run([found, "-c", "import ensurepip"], capture_output=True).returncode == 0:  # no idle shim
                return found
    return installed("python-3.12", lambda folder: from_conda_forge(folder, "python=3.12")) / "bin/python"


@pytest.fixture(scope="module")
def complaints():
    harbor = installed(f"harbor-{HARBOR}", lambda folder: from_pypi(folder, python_for_harbor(), f"harbor=={HARBOR}"))

    def validate(path):
        command = [harbor / "bin/python", "-c", VALIDATE, path]
        output = subprocess.check_output(command, env={"HARBOR_TELEMETRY": "0"}, cwd=path.parent, timeout=300)
        valid, errors = json.loads(output)
        assert valid == (not errors)
        return errors

    return validate


@pytest.mark.parametrize("name", TRACES)
def test_harbor_takes_the_trajectory(tmp_path, complaints, name):
    assert complaints(written(tmp_path, TRACES[name], RESULT)) == []


def test_harbor_takes_that_of_a_run_without_task_or_agent(tmp_path, complaints):
    assert complaints(written(tmp_path, [], BARE_RESULT)) == []


@pytest.mark.parametrize(
    ("good", "bad", "complaint"),
    [
        ('"step_id": 2', '"step_id": 7', "step_id"),
        ('"source_call_id": "call_', '"source_call_id": "lost_', "source_call_id"),
        ('"timestamp"', '"moment"', "moment"),
    ],
    ids=["gap", "lost-call", "unknown-key"],
)
def test_harbor_refuses_a_broken_one(tmp_path, complaints, good, bad, complaint):
    path = written(tmp_path, TRACES["conversation"])
    path.write_text(path.read_text().replace(good, bad))
    assert complaint in " ".join(complaints(path))
