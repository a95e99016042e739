"""Trajectories against Harbor's own validator."""

import json
import subprocess

import pytest
from support.harnesses import harbor_folder
from support.trajectories import BARE_RESULT, RESULT, TRACES, written

VALIDATE = """
import json, sys
from harbor.utils.trajectory_validator import TrajectoryValidator
validator = TrajectoryValidator()
print(json.dumps([validator.validate(sys.argv[1]), validator.errors]))
"""


@pytest.fixture(scope="module")
def complaints():
    harbor = harbor_folder()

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
