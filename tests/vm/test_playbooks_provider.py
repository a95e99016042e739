"""When the user's `create` and `destroy` run, and what they get. tests/slow has real guests, on libvirt."""

import json
import time

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.location import LAB_MARK
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.records import marked
from support.cli import aftermath
from support.playbook import EVALUATE, command, evaluate, start, write_files
from support.vault import PASSWORD, inline

CREDENTIAL = "c1oud-t0ken-of-the-test"
TASK = "instruction: Rest.\nnetworks: {lan: 10.3.0.0/24}\nnodes: {db: {networks: {lan: 10.3.0.9}}}"
HEAD = "- hosts: localhost\n  gather_facts: true\n  gather_subset: [min]\n  tasks:\n"
NOTE = """    - ansible.builtin.copy:
        dest: "{{ playbook_dir }}/%s"
        content: "{{ {'nodes': aftermath_nodes, 'networks': aftermath_networks, 'lab': aftermath_lab,
                      'known': [lookup('env', 'CLOUD_TOKEN') | length, phrase | length]} | to_json }}"
"""
GIVEN = {
    "task": "task",
    "agent": "nop",
    "provider": "playbooks",
    "playbooks": {"create": "create.yml", "destroy": "destroy.yml"},
}
OPTIONS, ENV = ["--vault-password-file=password"], {"CLOUD_TOKEN": CREDENTIAL}


@pytest.fixture
def home(tmp_path, state_home):
    def home(create="", destroy=""):
        files = {
            "password": PASSWORD,
            "group_vars/all.yml": f"phrase: {inline('four')}",
            "task/task.yml": TASK,
            "create.yml": HEAD + NOTE % "created" + create,
            "destroy.yml": HEAD + destroy + NOTE % "destroyed",
        }
        return write_files(tmp_path / "home", files)

    return home


def until(holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.2)
    pytest.fail("It did not happen.")


def test_both_get_the_lab_and_a_node_that_is_not_handed_back_is_an_error(home, state_home):
    played = evaluate(*OPTIONS, cwd=(folder := home()), env=ENV, **GIVEN)
    assert "The inventory has no host db. Add each node" in played.result["error"], played.output
    created, destroyed = (json.loads((folder / name).read_text()) for name in ("created", "destroyed"))
    assert (created, created["known"]) == (destroyed, [len(CREDENTIAL), 4])
    assert (created["networks"], created["nodes"]["db"]["networks"]) == ({"lan": "10.3.0.0/24"}, {"lan": "10.3.0.9/24"})
    assert list(state_home.glob("aftermath/labs/*")) == []


@pytest.mark.parametrize("victim", ["playbook", "supervisor"])
def test_destroy_runs_after_a_kill_and_no_credential_is_in_a_file(home, state_home, victim):
    folder = home(create="    - ansible.builtin.shell: touch waiting; sleep 600\n")
    with start(command(EVALUATE, *OPTIONS, **GIVEN), folder, ENV) as playbook:
        until((folder / "waiting").exists)
        (lab,) = state_home.glob("aftermath/labs/*")
        assert json.loads((lab / "record.json").read_text())["resources"]
        files = [it for it in (*lab.rglob("*"), *folder.glob("runs/**/*")) if it.is_file() and not it.is_symlink()]
        assert [it for it in files for secret in (CREDENTIAL, PASSWORD) if secret.encode() in it.read_bytes()] == []
        ours = marked(LAB_MARK, lab.name)
        (supervisor,) = (it for it in ours if it.parent() in ours)
        (psutil.Process(playbook.pid) if victim == "playbook" else supervisor).kill()
        until(lambda: not lab.exists())
        playbook.kill()
    assert json.loads((folder / "destroyed").read_text())["lab"] == lab.name
    assert marked("_AFTERMATH_CREATING", lab.name) == []


def test_a_destroy_that_fails_is_named_and_gc_runs_it_again(home, state_home, monkeypatch):
    folder = home(
        create="    - {name: Ask the cloud, ansible.builtin.fail: {msg: No quota.}}\n",
        destroy="    - ansible.builtin.command: ls {{ playbook_dir }}/mended\n",
    )
    error = evaluate(*OPTIONS, cwd=folder, **GIVEN).result["error"]
    assert "create.yml failed: TASK [Ask the cloud] on localhost: No quota." in error
    assert "may be left" in error
    (folder / "mended").touch()
    monkeypatch.setenv("ANSIBLE_VAULT_PASSWORD_FILE", str(folder / "password"))
    done = aftermath("gc")
    assert (done.returncode, (folder / "destroyed").exists()) == (0, True), done.stderr
    assert list(state_home.glob("aftermath/labs/*")) == []
