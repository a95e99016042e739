"""Bad input, through the real `ansible-playbook`: one message, and nothing made or overwritten."""

import pytest
from support.playbook import BIN, evaluate, play, write_files

TASK = {"task/task.yml": "instruction: Rest.", "task/checks.py": "def test_a(): pass"}
HOSTS = {"hosts.ini": "web1 ansible_connection=local"}


def case(name, words, files=None, options=(), env=None, **variables):
    return pytest.param(words, files or {}, options, env or {}, variables, id=name)


@pytest.fixture
def refused(tmp_path, state_home):
    """Asserts that a run failed with these words, and left the working, cache and state folders as they were."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def refused(words, run, *arguments, env=None, **variables):
        before = contents()
        played = run(
            *arguments, cwd=tmp_path, env={"XDG_CACHE_HOME": str(tmp_path / "cache"), **(env or {})}, **variables
        )
        assert played.status != 0, played.output
        assert not [word for word in words if word not in played.output], played.output
        assert "Traceback" not in played.output
        assert "Unexpected" not in played.output
        assert contents() == before

    return refused


@pytest.mark.parametrize(
    ("words", "files", "options", "env", "variables"),
    [
        case("unknown task", ["postgres-tsl", "did you mean 'postgres-tls'"], task="postgres-tsl"),
        case("misspelt key", ["task.yml", "timeuot", "'timeout'"], {"task/task.yml": "instruction: a\ntimeuot: 5"}),
        case("syntax error", ["checks.py", "line 1"], {"task/checks.py": "def test_a(:"}),
        case("used folder", ["already in use"], {"run/result.json": "{}"}, run_dir="run"),
        case("no such QEMU", ["aftermath_qemu.binary", "absent"], qemu={"binary": "./absent"}),
        case("missing QEMU", ["qemu-system"], env={"PATH": str(BIN)}),
        case("collision", ["already has a host called node1"], {"hosts.ini": "node1"}, ["-i", "hosts.ini"]),
        case("connection for all", ["-e ansible_connection"], options=["-e", "ansible_connection=local"]),
        case("limit", ["cannot run with --limit"], HOSTS, ["-i", "hosts.ini", "--limit", "web1"]),
        case("limit without inventory", ["cannot run with --limit"], options=["--limit", "node1"]),
        case("check mode", ["cannot run with --check"], options=["--check"]),
        case("tags", ["cannot run with --tags"], options=["--tags", "web"]),
    ],
)
def test_evaluate_refuses(refused, tmp_path, words, files, options, env, variables):
    write_files(tmp_path, TASK | files)
    refused(words, evaluate, *options, env=env, **{"task": "task", "agent": "nop", **variables})


@pytest.mark.parametrize(
    ("playbook", "words", "variables"),
    [
        ("create", ["debian14"], {"image": "debian14"}),
        ("build_image", ["debian14"], {"image": "debian14"}),
        ("destroy", ["Say which lab"], {}),
    ],
)
def test_the_other_playbooks_refuse(refused, playbook, words, variables):
    refused(words, play, f"aftermath.lab.{playbook}", **variables)
