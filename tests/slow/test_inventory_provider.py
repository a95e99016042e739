"""The inventory provider, on guests that stand for a user's hosts: reached over SSH, with a password for sudo."""

import shutil

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import DisconnectedError
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh import SshTarget
from support.conformance import LAYOUT, TASK, NodeConformance, conformance_trial
from support.playbook import CHECKOUT, evaluate, write_files
from support.provider import SUDO_PASSWORD, add_administrator, forward_ssh, provider_lab


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    with provider_lab(LAYOUT) as hosts:
        hosts.settle()
        hosts.key = tmp_path_factory.mktemp("a home") / "key"
        for node in hosts.nodes:
            add_administrator(hosts, node, hosts.key)
        hosts.ports = {node: forward_ssh(hosts, node) for node in hosts.nodes}
        yield hosts


@pytest.fixture
def inventory(hosts, tmp_path):
    """The example, with the address and login of a guest."""
    folder = shutil.copytree(CHECKOUT / "inventories/inventory", tmp_path / "inventory")
    variables = {
        "ansible_host": "127.0.0.1",
        "ansible_port": hosts.ports["node1"],
        "ansible_ssh_private_key_file": str(hosts.key),
        "ansible_ssh_common_args": "-F /dev/null -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no",
        "ansible_become_password": "{{ vaulted }}",
        "vaulted": SUDO_PASSWORD,
    }
    write_files(folder, {"host_vars/web01.yml": yaml.safe_dump(variables)})
    return "-i", folder


@pytest.mark.parametrize(
    ("task", "options", "reason"),
    [
        ("", ["-e", "ansible_become_password=wrong"], "web01 cannot be reached"),
        ("", ["-e", "ansible_become=false"], "use become"),
        ("networks: {lan: 10.9.9.0/24}\nnodes: {node1: {networks: {lan: 10.9.9.1}}}", [], "lacks the address 10.9.9.1"),
    ],
)
def test_a_host_that_cannot_serve_is_named_before_anything_is_changed(
    hosts, inventory, tmp_path, task, options, reason
):
    write_files(tmp_path, TASK | {"task/task.yml": f"instruction: Do it.\n{task}"})
    played = evaluate(*inventory, *options, cwd=tmp_path, task="task", agent="replay", confirm="web01")
    assert (played.result["outcome"], reason in played.result["error"]) == ("error", True), played.output
    assert hosts.run("ls /etc/site.conf").status


def test_a_host_is_not_rebooted_unless_that_is_asked_for(hosts, inventory, tmp_path):
    boot_id = hosts.call(hosts.nodes["node1"].boot_id())
    played = evaluate(*inventory, "-vvv", cwd=write_files(tmp_path, TASK), task="task", agent="nop", confirm="web01")
    assert (played.result["outcome"], played.findings) == ("failed_unchanged", set()), played.output
    assert (played.result["setup"]["machines"], played.result["setup"]["restart"]) == ("existing", None)
    assert hosts.call(hosts.nodes["node1"].boot_id()) == boot_id
    assert SUDO_PASSWORD not in played.output


@pytest.mark.parametrize("solution", ["reference", "careless"])
def test_the_same_task_gives_the_same_findings(inventory, tmp_path, solution):
    conformance_trial(tmp_path, solution, *inventory, confirm="web01", reboot=True)


class TestConformance(NodeConformance):
    @pytest.fixture(scope="class")
    def lab(self, hosts):
        options = ["-F", "/dev/null", "-l", "ops", "-oUserKnownHostsFile=/dev/null", "-oStrictHostKeyChecking=no"]
        common = {"host": "127.0.0.1", "become": "sudo", "become_password": SUDO_PASSWORD}
        logins = {
            "node1": SshTarget(options=[*options, "-p", str(hosts.ports["node1"]), "-i", str(hosts.key)], **common),
            "node2": SshTarget(options=[*options, "-p", str(hosts.ports["node2"])], password=SUDO_PASSWORD, **common),
        }
        with provider_lab({**LAYOUT, "provider": "inventory"}, logins=logins) as lab:
            yield lab

    def test_sudos_log_has_no_command(self, lab):
        lab.sh("true only-on-standard-input")
        assert "only-on" not in lab.sh("journalctl -q")

    def test_a_lost_connection_is_no_exit_status_and_is_made_anew(self, lab):
        with pytest.raises(DisconnectedError):
            lab.run("pkill -KILL -u ops sshd; sleep 30")
        assert lab.sh("echo back") == "back"
