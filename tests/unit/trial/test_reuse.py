"""What a play depends on is taken from a real `ansible-playbook`."""

import asyncio
import os
import time

import pytest
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab import ansible_run, prepared
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import vault
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.reuse import record_of
from support.playbook import write_files


def played(folder, files):
    write_files(folder / "own", files)
    (lab := folder / "lab").mkdir()
    (lab / "task").symlink_to(folder / "own")
    time.sleep(0.02)  # the kernel's clock for files is coarse
    started = time.time()
    environment = {"ANSIBLE_LOCAL_TEMP": str(lab / "tmp"), "PYTHONDONTWRITEBYTECODE": "1"}
    words = [lab / "task/play.yml"]
    assert not ansible_run.run(words, cwd=folder, scratch=lab, environment=environment, notes=lab / "notes")
    return record_of(lab / "notes", lab, started)


def play_of(task, **keys):
    return {"play.yml": str([{"hosts": "localhost", "gather_facts": False, "tasks": [task], **keys}])}


def test_each_file_that_the_play_read_listed_or_looked_for_in_vain_outdates_the_lab(tmp_path):
    words = "{{ lookup('file', 'word') }} {{ query('fileglob', 'parts/*') }} {{ lookup('first_found', ['a', 'b']) }}"
    files = {"word": "x", "parts/one": "", "b": "", "roles/web/tasks/main.yml": "[]", "unread": ""}
    record = played(tmp_path, files | play_of({"debug": {"msg": words}}, roles=["web"]))
    (tmp_path / "own/unread").write_text("changed")
    assert record.is_current
    for new in ("parts/two", "a", "roles/web/handlers/main.yml"):
        write_files(tmp_path / "own", {new: "[]"})
        assert not record.is_current, new
        (tmp_path / "own" / new).unlink()
        if "handlers" in new:
            (tmp_path / "own" / new).parent.rmdir()
        assert record.is_current, new
    (tmp_path / "own/word").write_text("y")
    assert not record.is_current


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        ({"debug": {"msg": "{{ lookup('env', 'HOME') }}"}}, "uses the lookup env"),
        ({"raw": "true"}, "runs .+ on the controller"),
    ],
)
def test_a_play_that_depends_on_more_than_files_is_not_kept(tmp_path, task, reason):
    with pytest.raises(prepared.NotKeptError, match=reason):
        played(tmp_path, play_of(task))


def test_what_came_out_of_a_vault_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vault, "passwords", lambda: [("default", b"sesame")])
    sealed = VaultLib().encrypt("word: secret", VaultSecret(b"sesame")).decode()
    with pytest.raises(prepared.NotKeptError, match="reads a vault"):
        played(tmp_path, {"vars.yml": sealed} | play_of({"debug": {"msg": "{{ word }}"}}, vars_files=["vars.yml"]))


@pytest.fixture
def keep(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(prepared, "MOST_BYTES", 2**20)

    async def save(folder):
        (folder / "state").write_bytes(os.urandom(400_000))

    def kept(key):
        record = prepared.Prepared(made=time.time(), inputs={}, listed={})
        return asyncio.run(prepared.keep(key, record.as_json().encode(), save))

    return kept


def test_the_lab_used_longest_ago_makes_room(keep):
    first, second = keep("first"), keep("second")
    os.utime(second, (0, 0))
    third = keep("third")
    assert sorted(first.parent.iterdir()) == [first, third]


def test_an_old_lab_serves_no_new_trial_and_stays_while_one_runs_on_it(keep, monkeypatch):
    entry = keep("old")
    assert prepared.find("old") == entry
    monkeypatch.setattr(prepared, "MOST_SECONDS", 0)
    assert prepared.find("old") is None
    with prepared.in_use(entry):
        prepared.trim()
        assert (entry / "state").exists()
    prepared.trim()
    assert not entry.exists()
