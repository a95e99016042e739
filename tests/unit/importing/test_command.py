import pytest
from support.cli import aftermath
from support.foreign import HARBOR, INFRASET, foreign_task


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "here"


def test_one_task_and_never_over_another(tmp_path, here):
    theirs = foreign_task(tmp_path / "web", HARBOR, {"odd\x1b[2J": ""})
    done = aftermath("import", theirs)
    assert done.returncode == 0, done.stderr
    assert r"  - Files that are not used: odd\x1b[2J." in done.stdout.splitlines()
    (here / "web/task.yml").write_text("mine")
    again = aftermath("import", theirs, "--out", "web")
    assert (again.returncode, again.stdout) == (2, "")
    assert f"{here / 'web'} exists already" in again.stderr
    assert (here / "web/task.yml").read_text() == "mine"


def test_a_bad_task_does_not_hold_up_the_others(tmp_path, here):
    foreign_task(tmp_path / "set/a", HARBOR)
    foreign_task(tmp_path / "set/b", HARBOR, {"instruction.md": None})
    foreign_task(tmp_path / "set/more/c", INFRASET)
    done = aftermath("import", tmp_path / "set", "--out", "ours")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "Imported: 2 of 3.")
    assert done.stderr == f"aftermath: {tmp_path / 'set/b'} has no instruction.md.\n"
    assert sorted(it.name for it in (here / "ours").iterdir()) == ["a", "c"]


def test_a_folder_without_tasks(here):
    done = aftermath("import", ".", "--out", "ours")
    assert (done.returncode, list(here.iterdir())) == (2, [])
    assert "there is no task.toml" in done.stderr
