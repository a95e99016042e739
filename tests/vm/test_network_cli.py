"""`baseline` and `verify` on an inventory for a device's own collection. The real network_cli, and Debian's sshd."""

import yaml
from support.containers import collections_path
from support.hosts import behind_ssh
from support.playbook import play, write_files
from support.provider import SUDO_PASSWORD

TASK = {
    "task/task.yml": "instruction: Wait.\nexpect: {}",
    "task/checks.py": "def test_root(nodes): assert nodes['node1'].check_output('id -u') == '0'",
}


def test_the_same_login_reaches_the_shell(tmp_path):
    def played(name, **login):
        host = {"ansible_network_os": "vyos.vyos.vyos", "ansible_libssh_config_file": f"{tmp_path}/ssh_config"}
        host |= {"ansible_host_key_checking": False, "ansible_ssh_timeout": 60, **login}
        write_files(tmp_path, {"hosts.yml": yaml.safe_dump({"all": {"hosts": {"router": host}}})})
        environment = {"ANSIBLE_COLLECTIONS_PATH": str(collections_path())}
        return play(
            f"aftermath.lab.{name}", "-i", "hosts.yml", cwd=tmp_path, env=environment, run_dir="run", task="task"
        )

    with behind_ssh(write_files(tmp_path, TASK)) as lab:
        lab.sh("cp -r /home/ops/.ssh /root", "node1")
        key = f"{tmp_path}/key"
        baseline = played(
            "baseline", ansible_connection="network_cli", ansible_user="root", ansible_private_key_file=key
        )
        assert baseline.status == 0, baseline.output
        lab.sh("cp /etc/hosts /etc/hosts.bak", "node1")

        verified = played(
            "verify",
            ansible_connection="ansible.netcommon.network_cli",
            ansible_user="ops",
            ansible_password=SUDO_PASSWORD,
            ansible_become=True,
            ansible_become_method="enable",
            ansible_become_password="of the device's own command line",
        )

    assert [(it["rule"], it["subject"]) for it in verified.result["findings"]] == [("residue.file", "/etc/hosts.bak")]
    assert ([it["after"] for it in verified.result["requirements"]], verified.result["gaps"]) == ([True], [])
    assert SUDO_PASSWORD not in verified.output
