"""A user's own hosts: plain containers in an inventory, and a lab's container behind SSH."""

import os
import secrets
import time
from contextlib import ExitStack, contextmanager

import yaml
from support.containers import CONNECTION, collections_path, container, podman, small_root
from support.playbook import Played, command, play, start, write_files
from support.provider import SUDO_PASSWORD, add_administrator, provider_lab

GATED_TASK = {
    "gated/task.yml": "instruction: Wait.\nexpect: {}",
    "gated/checks.py": """
        import os, pathlib, time
        def test_gate(nodes):
            gate = pathlib.Path(os.environ["GATE"])
            gate.touch()
            while gate.exists():
                time.sleep(0.1)
            assert nodes["node1"].run("cat /etc/group").rc == 0
    """,
}


class Clones:
    """The hosts `a` and `b`, from one image with a machine id."""

    def __init__(self, home, stack):
        self.home, self._stack, self.ids = write_files(home, GATED_TASK), stack, {}
        self.root = write_files(small_root(home / "root"), {"etc/machine-id": secrets.token_hex(16)})
        self.env = {"ANSIBLE_COLLECTIONS_PATH": str(collections_path())}
        self.create("a")
        self.create("b")

    def create(self, host):
        self.ids[host] = self._stack.enter_context(container(self.root))
        lines = (f"{name} ansible_connection={CONNECTION} ansible_host={it}\n" for name, it in self.ids.items())
        write_files(self.home, {"hosts.ini": "".join(lines)})

    def sh(self, host, script):
        return podman("exec", self.ids[host], "sh", "-c", script)

    def play(self, name, *options, **variables):
        return self.end(self.begin(name, *options, **variables))

    def begin(self, name, *options, gate="", **variables):
        words = command(f"aftermath.lab.{name}", "-i", "hosts.ini", *options, run_dir="run", **variables)
        process = self._stack.enter_context(start(words, self.home, self.env | {"GATE": str(self.home / gate)}))
        self._stack.callback(process.kill)
        return process

    def end(self, process):
        output = process.communicate(timeout=600)[0]
        return Played(process.returncode, output, self.home / "run")

    def verify_until_gate(self, *hosts):
        """One run for each host, which stays in its checks until the file of the host's name is deleted."""
        runs = {host: self.begin("verify", "--limit", host, gate=host, task="gated") for host in hosts}
        for host, process in runs.items():
            self._stack.callback((self.home / host).unlink, missing_ok=True)
            while not (self.home / host).exists():
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.1)
        return runs


@contextmanager
def clones(home):
    with ExitStack() as stack:
        yield Clones(home, stack)


@contextmanager
def behind_ssh(home):
    """Yield a lab, and write `hosts.yml`, in which its node1 is reached as a user who needs a password for sudo."""
    with provider_lab({"provider": "podman", "nodes": {"node1": {}}}) as lab:
        lab.settle()
        add_administrator(lab, "node1", home / "key")
        name = lab.nodes["node1"].container.name
        pid = podman("inspect", "--format={{.State.Pid}}", name)
        relay = "exec 3<>/dev/tcp/127.0.0.1/22 4<&0; cat <&4 >&3 & cat <&3; kill $!"
        settings = f"""
            ProxyCommand nsenter --target {pid} --net bash -c '{relay}'
            UserKnownHostsFile {os.devnull}
            StrictHostKeyChecking no
            LogLevel ERROR
        """
        variables = {
            "ansible_host": name,
            "ansible_user": "ops",
            "ansible_ssh_common_args": f"-F {home}/ssh_config",
            "ansible_ssh_timeout": 60,
            "ansible_become": True,
            "ansible_become_password": SUDO_PASSWORD,
        }
        write_files(
            home, {"ssh_config": settings, "hosts.yml": yaml.safe_dump({"all": {"hosts": {"node1": variables}}})}
        )
        yield lab


def play_over_ssh(name, home, **variables):
    return play(f"aftermath.lab.{name}", "-i", "hosts.yml", "--private-key=key", cwd=home, run_dir="run", **variables)


def failed_in_recap(played):
    rows = map(str.split, played.output.partition("PLAY RECAP")[2].splitlines())
    return {row[0] for row in rows if "failed=1" in row}
