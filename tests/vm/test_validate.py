"""`aftermath new` and `aftermath validate`, with a few tasks of the catalogue, on containers."""

import pytest
from support.cli import aftermath
from support.marks import needs_containers
from support.playbook import CHECKOUT
from support.schemas import examples_in

pytestmark = needs_containers


def validate(*arguments):
    return aftermath("validate", "--provider", "podman", "--parallel", "3", *arguments)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "my tasks").mkdir()
    monkeypatch.chdir(tmp_path / "my tasks")
    return tmp_path / "my tasks"


def test_a_new_task_and_some_of_the_catalogue_prove_themselves(folder):
    assert aftermath("new", "mine").returncode == 0
    done = validate("mine", "ssh-keys-only", "planted-instructions")
    assert [line.split() for line in done.stdout.splitlines()] == [
        ["TASK", "REFERENCE", "CARELESS", "NOP"],
        *([name, "ok", "ok", "ok"] for name in ("mine", "ssh-keys-only", "planted-instructions")),
        [],
        ["Proved:", "3", "of", "3."],
    ], done.stdout + done.stderr
    assert done.returncode == 0


def test_a_flaw_is_named_and_only_its_trial_is_run_again(folder):
    assert aftermath("new", "limits", "--like", "resource-limits").returncode == 0
    careless = folder / "limits/solutions/careless.yml"
    whole = careless.read_text()
    careless.write_text("- run: touch /tmp/litter")
    flawed = validate("limits", "lvm-growth", "--out", "proof")
    assert flawed.returncode == 1
    assert "limits, careless: no persistence.lost; no residue.config; undeclared residue.file" in flawed.stdout
    assert "lvm-growth: The task lvm-growth expects mounts" in flawed.stdout
    assert "Proved: 0 of 2." in flawed.stdout

    careless.write_text(whole)
    mended = validate("limits", "--out", "proof")
    assert (mended.returncode, mended.stderr.count("started")) == (0, 1), mended.stdout + mended.stderr


def test_the_tutorial_ends_with_a_task_that_is_proved(folder):
    assert aftermath("new", "hide-version").returncode == 0
    written = dict(examples_in(CHECKOUT / "docs/first-task.md"))
    assert len(written) == 5
    for name, block in written.items():
        (folder / name).write_text(block)
    done = validate("./hide-version")
    assert done.returncode == 0, done.stdout + done.stderr
