"""`verify` on a guest that makes new SSH host keys at each boot."""

import yaml
from support.playbook import play, write_files
from support.provider import SUDO_PASSWORD, add_administrator, forward_ssh, provider_lab

RENEWAL = r"""
mkdir -p /etc/systemd/system/ssh.service.d
printf '[Service]\nExecStartPre=/bin/sh -c "rm /etc/ssh/ssh_host_*; ssh-keygen -qN \x27\x27 -t ed25519 -f %s"\n' \
    /etc/ssh/ssh_host_ed25519_key >/etc/systemd/system/ssh.service.d/keys.conf
systemctl daemon-reload
"""


def test_a_new_host_key_is_a_gap_and_is_not_trusted(tmp_path):
    with provider_lab({"nodes": {"node1": {}}}) as lab:
        lab.settle()
        add_administrator(lab, "node1", tmp_path / "key")
        lab.sh(RENEWAL)
        options = f"-F /dev/null -o UserKnownHostsFile={tmp_path}/known -o StrictHostKeyChecking=accept-new"
        host = {
            "ansible_host": "127.0.0.1",
            "ansible_port": forward_ssh(lab, "node1"),
            "ansible_user": "ops",
            "ansible_ssh_private_key_file": str(tmp_path / "key"),
            "ansible_ssh_common_args": options,
            "ansible_ssh_timeout": 60,
            "ansible_become": True,
            "ansible_become_password": SUDO_PASSWORD,
        }
        write_files(tmp_path, {"hosts.yml": yaml.safe_dump({"all": {"hosts": {"web": host}}})})
        taken = play("aftermath.lab.baseline", "-i", "hosts.yml", cwd=tmp_path, run_dir="run")
        assert taken.status == 0, taken.output
        known = (tmp_path / "known").read_text()
        played = play("aftermath.lab.verify", "-i", "hosts.yml", cwd=tmp_path, run_dir="run", reboot=True)
    assert (played.result["outcome"], played.findings) == ("inconclusive", set()), played.output
    assert "another SSH host key" in played.result["gaps"][0]["reason"]
    assert (tmp_path / "known").read_text() == known
