"""`aftermath validate` on a flawed task and on the tutorial's, in containers."""

from support.cli import aftermath, validate
from support.marks import needs_containers
from support.playbook import CHECKOUT
from support.schemas import examples_in

pytestmark = needs_containers


def test_a_flaw_is_named_and_only_its_trial_is_run_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert aftermath("new", "limits", "--like", "resource-limits").returncode == 0
    careless = tmp_path / "limits/solutions/careless.yml"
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


def test_the_tutorial_ends_with_a_task_that_is_proved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert aftermath("new", "hide-version").returncode == 0
    written = dict(examples_in(CHECKOUT / "docs/first-task.md"))
    assert len(written) == 5
    for name, block in written.items():
        (tmp_path / name).write_text(block)
    done = validate("./hide-version")
    assert done.returncode == 0, done.stdout + done.stderr
