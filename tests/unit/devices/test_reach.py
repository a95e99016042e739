import subprocess

import pytest
from ansible.playbook.play_context import PlayContext
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import logins
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.reach import require_own_shell
from support.playbook import BIN


@pytest.mark.parametrize(
    ("address", "connection", "is_device", "has_shell"),
    [
        ("r1", "ansible.netcommon.netconf", True, False),
        ("127.0.0.1", "ansible.netcommon.httpapi", False, False),
        ("127.0.0.1", "ansible.builtin.local", True, True),
        ("r1", "local", False, True),
    ],
)
def test_a_connection_without_the_hosts_shell_is_refused(address, connection, is_device, has_shell):
    require_own_shell("r1", address, "ssh", is_device=is_device, has_shell=True)
    require_own_shell("r1", "localhost", "local", is_device=False, has_shell=True)
    with pytest.raises(InputError, match=r"r1 has the connection .*ansible_connection=ssh"):
        require_own_shell("r1", address, connection, is_device=is_device, has_shell=has_shell)


def test_baseline_does_not_take_the_controller_for_a_device(tmp_path):
    (tmp_path / "hosts").write_text("fw1 ansible_connection=local")
    command = [BIN / "ansible-playbook", "-i", "hosts", "aftermath.lab.baseline", "-e", "aftermath_run_dir=run"]
    done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode
    assert "would examine the controller in its place" in done.stdout + done.stderr
    assert list(tmp_path.rglob("*.gz")) == []


@pytest.mark.parametrize(
    ("given", "become"),
    [
        ({"user": "root"}, (None, None)),
        ({"user": "vyos"}, ("sudo", "login")),
        ({"user": "vyos", "become": True, "become_method": "enable", "become_password": "own"}, ("sudo", "login")),
        ({"user": "vyos", "become": True, "become_password": "own"}, ("sudo", "own")),
    ],
)
def test_the_inventory_provider_gets_root_on_a_device(given, become, monkeypatch):
    for loader in (logins.connection_loader, logins.become_loader):  # only a playbook knows the plugins' full names
        monkeypatch.setattr(loader, "get", lambda name, *rest, get=loader.get: get(name.rpartition(".")[2], *rest))
    given = {"connection": "network_cli", "password": "login", "paramiko_proxy_command": "ssh -W %h:%p hop", **given}
    target = logins.login_of("r1", {f"ansible_{name}": value for name, value in given.items()}, PlayContext())
    assert (target.become, target.become_password) == become
    assert target.options[:2] == ["-o", "ProxyCommand=ssh -W %h:%p hop"]
