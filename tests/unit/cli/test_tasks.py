import json
from collections import Counter

import pytest
from support.cli import aftermath
from support.playbook import CHECKOUT, write_files

LEAST = {"single_host": 24, "multi_node": 12, "cluster": 4, "brownfield": 12, "network": 8}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(*arguments):
    return [line.split()[0] for line in aftermath("tasks", *arguments).stdout.splitlines()[1:]]


def test_the_catalogue_is_whole_and_in_the_manual():
    tasks = json.loads(aftermath("tasks", "--json").stdout)
    assert Counter(task["category"] for task in tasks) >= Counter(LEAST)
    manual = (CHECKOUT / "docs/catalogue.md").read_text()
    assert [task["name"] for task in tasks if f"| `{task['name']}` |" not in manual] == []


def test_filters_go_together():
    assert names("--category", "Multi-Node", "--component", "TLS") == ["internal-ca-tls", "ldap-logins"]
    assert names("wireguard", "DEPOT") == ["wireguard-site-to-site"]
    nothing = aftermath("tasks", "mainframe")
    assert (nothing.returncode, nothing.stdout) == (1, "No task fits.\n")


def test_a_new_task_never_replaces_anything(tmp_path):
    assert "aftermath validate './my task'" in aftermath("new", "my task").stdout
    (tmp_path / "my task/task.yml").write_text("mine")
    again = aftermath("new", "my task")
    assert (again.returncode, (tmp_path / "my task/task.yml").read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tasks", "--category", "clusters"], "did you mean 'cluster'"),
        (["new", "a", "--like", "ssh-key-only"], "did you mean 'ssh-keys-only'"),
        (["new", "t/task.yml/a"], "Cannot make"),
        (["validate", "--component", "mainframe"], "No task fits"),
        (["validate", "t"], "has no checks.py"),
        (["validate", "u"], "must list under 'careless'"),
        (["validate", "ssh-keys-only", "--image", "debian21"], "unknown image 'debian21'"),
        (["validate", "ssh-keys-only", "--provider", "inventory"], "would give three solutions root"),
        (["validate", "vlan-routing", "--provider", "podman"], "has a VLAN trunk"),
        (["validate", "ssh-keys-only", "--out", "t"], "holds other files"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_line(tmp_path, arguments, message):
    write_files(
        tmp_path, {"t/task.yml": "instruction: a", "u/task.yml": "instruction: a", "u/checks.py": "def test_a(): pass"}
    )
    done = aftermath(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    assert message in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t", "u"]
