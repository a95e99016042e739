"""`baseline` and `verify` in a Python that lacks what only labs, agents and checks need."""

import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.libraries import ONLY_FOR
from support.hosts import clones
from support.marks import needs_containers
from support.playbook import play

pytestmark = needs_containers


def python_without(folder, libraries):
    venv.create(folder, symlinks=True)
    left_out = {file.parts[0] for name in libraries for file in distribution(name).files}
    packages = Path(sysconfig.get_path("purelib"))
    for entry in (it for it in packages.iterdir() if it.name not in left_out):
        (folder / packages.relative_to(sys.prefix) / entry.name).symlink_to(entry)
    return folder / "bin/python"


def test_hosts_are_judged_and_the_rest_names_what_it_lacks(tmp_path):
    python = python_without(tmp_path / "few", ONLY_FOR["checks"] | ONLY_FOR["labs"])
    with clones(tmp_path) as site:

        def run(name, **variables):
            options = {"cwd": tmp_path, "env": site.env, "wrapper": [python], **variables}
            return play(f"aftermath.lab.{name}", "-i", "hosts.ini", *["-la"] * (name != "evaluate"), **options)

        assert (played := run("baseline", run_dir="run")).status == 0, played.output
        site.sh("a", "echo left >/tmp/left")
        played = run("verify", run_dir="run")
        assert played.findings == {("residue.file", "a", "/tmp/left")}, played.output
        checked, trial = run("verify", run_dir="run", task="gated").output, run("evaluate", task="gated").output
    assert ("pytest-testinfra" in checked, "openai" in checked, "openai" in trial) == (True, False, True)
