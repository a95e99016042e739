"""`aftermath new` and `aftermath validate`, with a few tasks of the catalogue, on containers."""

import pytest
from support.cli import aftermath, validate
from support.marks import needs_containers

pytestmark = needs_containers


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my tasks").mkdir()
    monkeypatch.chdir(tmp_path / "my tasks")
    return tmp_path / "my tasks"


def test_a_new_task_and_some_of_the_catalogue_prove_themselves(folder):
    assert aftermath("new", "mine").returncode == 0
    done = validate("mine", "planted-instructions")
    assert [line.split() for line in done.stdout.splitlines()] == [
        ["TASK", "REFERENCE", "CARELESS", "NOP"],
        *([name, "ok", "ok", "ok"] for name in ("mine", "planted-instructions")),
        [],
        ["Proved:", "2", "of", "2."],
    ], done.stdout + done.stderr
    assert done.returncode == 0
