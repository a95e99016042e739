"""Molecule projects made from the shipped scenarios and from the manual, and run as a user runs them."""

import os
import re
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import yaml
from support.containers import CONNECTION, collections_path, container, debian_root
from support.playbook import BIN, CHECKOUT, Played, start, write_files

STRAY_KEY = "openssl genpkey -algorithm ed25519 -out /tmp/edge.key"
UNSAVED_SYSCTL = "sysctl -w net.ipv4.tcp_syn_retries=3"  # of the node's own network namespace
MESS = {("secret.stray", "/tmp/edge.key"), ("persistence.lost", "net.ipv4.tcp_syn_retries")}


@dataclass
class Project:
    home: Path
    variables: dict = field(default_factory=dict)

    @property
    def scenario(self):
        return self.home / "molecule/default"

    @property
    def env(self):
        return {
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "XDG_STATE_HOME": str(self.home / "state"),
            "ANSIBLE_HOME": str(self.home / "ansible"),
            "ANSIBLE_FORCE_COLOR": "0",
            "NO_COLOR": "1",
            "MOLECULE_COMMAND_BORDERS": "false",
            **self.variables,
        }

    def run(self, program, *arguments):
        """Its run folder is the newest that has a result."""
        with start([BIN / program, *arguments], self.home, self.env) as process:
            output = process.communicate()[0]
        results = [*self.scenario.glob("runs/*/result.json"), *self.home.glob("state/aftermath/hosts/*/result.json")]
        return Played(process.returncode, output, max(results).parent if results else None)

    def molecule(self, *arguments, **variables):
        given = [f"-eaftermath_{name}={value}" for name, value in variables.items()]
        return self.run("molecule", *arguments, *(["--", *given] if given else []))

    def make_careless(self, *commands):
        tasks = [{"ansible.builtin.raw": command} for command in commands]
        with open(self.scenario / "roles/edge/tasks/main.yml", "a") as role:
            role.write(yaml.safe_dump(tasks))

    @property
    def labs(self):
        return sorted(path.name for path in self.home.glob("state/aftermath/labs/*"))


@contextmanager
def shipped(name, home):
    project = Project(home)
    shutil.copytree(CHECKOUT / "molecule" / name, project.scenario, ignore=shutil.ignore_patterns("runs"))
    try:
        yield project
    finally:
        for lab in project.labs:
            project.run("ansible-playbook", "aftermath.lab.destroy", f"-eaftermath_lab={lab}")


@contextmanager
def in_a_plain_container(home, verifier, files):
    """Somebody's classic scenario, with `files` added. The test owns its container."""
    with container(debian_root()) as instance:
        reached = {"ansible_connection": CONNECTION, "ansible_host": instance}
        config = {
            "prerun": False,
            "dependency": {"enabled": False},
            "driver": {"options": {"managed": False, "ansible_connection_options": reached}},
            "platforms": [{"name": "instance"}],
            "verifier": {"name": verifier},
        }
        task = {"ansible.builtin.copy": {"content": "Hello.\n", "dest": "/etc/edge.conf", "mode": "0644"}}
        own = {"molecule.yml": yaml.safe_dump(config), "roles/edge/tasks/main.yml": yaml.safe_dump([task])}
        project = Project(home, {"ANSIBLE_COLLECTIONS_PATH": str(collections_path())})
        write_files(project.scenario, own | files)
        shutil.copy(CHECKOUT / "molecule/role/converge.yml", project.scenario)
        yield project


def from_the_manual(section):
    """The files that a section of docs/molecule.md shows."""
    text = (CHECKOUT / "docs/molecule.md").read_text().split(f"## {section}")[1].split("\n## ")[0]
    return {name: block for block, name in re.findall(r"^```yaml\n(# (\S+)\n.*?)^```", text, re.M | re.S)}


def counting(played):
    return {(it["rule"], it["subject"]) for it in played.result["findings"] if it["severity"] != "info"}
