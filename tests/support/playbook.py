"""Runs the collection's playbooks as a user does, and reads what they leave."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
EVALUATE = CHECKOUT / "evaluate.yml"
BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Played:
    status: int
    output: str
    run_dir: Path | None

    @property
    def result(self):
        return self._stored("result.json")

    @property
    def trial(self):
        return self._stored("trial.json")

    @property
    def findings(self):
        """But for the lines of needed files, which nearly every run lists for review."""
        own = (each for each in self.result["findings"] if not each["evidence"].get("needed"))
        return {(each["rule"], each["node"], each["subject"]) for each in own}

    @property
    def requirements(self):
        return {each["id"]: (each["after"], each["rebooted"]) for each in self.result["requirements"]}

    def _stored(self, name):
        assert self.run_dir and (self.run_dir / name).is_file(), f"no {name} after:\n{self.output}"  # noqa: PT018
        return json.loads((self.run_dir / name).read_text())


def command(playbook, *options, **variables):
    """`variables` are given without their prefix, and as text that Ansible must not template."""
    named = {f"aftermath_{name}": _literal(value) for name, value in variables.items()}
    return [str(BIN / "ansible-playbook"), str(playbook), *map(str, options), "-e", json.dumps(named)]


def start(arguments, cwd, env=None, **options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    return subprocess.Popen(
        arguments,
        cwd=cwd,
        env=environment | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        **options,
    )


def play(playbook, *options, cwd, env=None, wrapper=(), timeout=1500, **variables):
    """Run a playbook from `cwd`. Its run folder is the one given, or else the one that it adds to `cwd/runs`."""
    before = set(cwd.glob("runs/*"))
    with start([*wrapper, *command(playbook, *options, **variables)], cwd, env) as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        finally:
            process.kill()
    made = set(cwd.glob("runs/*")) - before
    run_dir = cwd / variables["run_dir"] if "run_dir" in variables else made.pop() if made else None
    return Played(process.returncode, output, run_dir)


def evaluate(*options, **arguments):
    return play(EVALUATE, *options, **arguments)


def write_files(folder, files):
    """Write a task, a role or an inventory from a mapping of paths to indented text."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
    return folder


def _literal(value):
    return {"__ansible_unsafe": str(value)} if isinstance(value, str | Path) else value
