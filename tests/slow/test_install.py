"""The main job, from every kind of installation and on the oldest and newest versions. Needs a package index."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root

TASK = "kernel-network-hardening"
SHORT_TRIAL = ("-e", "aftermath_agent=nop", "-e", "aftermath_reboot=false")
WHOLE_TRIAL = ("-e", "aftermath_agent=replay", "-e", "aftermath_solution=reference")


def run(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    """A virtual environment of its own, used from an empty folder, so that nothing can come from the checkout."""

    def __init__(self, folder, python=sys.executable):
        self.bin = folder / "virtual env/bin"
        self.work = folder / "work here"
        self.work.mkdir()
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "PYTHON", "PYTEST_"))
        } | {"ANSIBLE_HOME": str(folder / "ansible home")}
        run(python, "-m", "venv", self.bin.parent)

    def run(self, program, *arguments):
        return run(self.bin / program, *arguments, cwd=self.work, env=self.environment)

    def install(self, *requirements):
        self.run("pip", "install", "--quiet", *requirements)

    def evaluate(self, *options):
        printed = self.run("ansible-playbook", "aftermath.lab.evaluate", "-e", f"aftermath_task={TASK}", *options)
        (file,) = self.work.glob("runs/*/result.json")
        result = json.loads(file.read_text())
        assert f"Outcome: {result['outcome']}" in printed
        assert "DEPRECATION" not in printed
        return result


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    copy = tmp_path_factory.mktemp("source") / "check out"
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=collection_root())
    for name in filter(None, listed.split("\0")):
        if os.path.lexists(collection_root() / name):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(collection_root() / name, copy / name, follow_symlinks=False)
    run("git", "init", cwd=copy)
    run("git", "add", "--all", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=copy)
    return copy


@pytest.fixture(scope="module")
def dist(checkout):
    run("make", "dist", cwd=checkout)
    return checkout / "dist"


@pytest.fixture(scope="module")
def wheel(dist):
    (built,) = dist.glob("*.whl")
    return built


def test_every_package_holds_the_knowledge(dist, wheel):
    wanted = {path.name for path in collection_root().glob("knowledge/*.yml")}
    listings = [run("tar", "-tf", archive).splitlines() for archive in dist.glob("*.tar.gz")]
    listings.append(zipfile.ZipFile(wheel).namelist())
    found = [{Path(name).name for name in names if Path(name).match("knowledge/*.yml")} for names in listings]
    assert "generic.yml" in wanted
    assert found == [wanted] * 3


def assert_nothing_was_done(result):
    assert result["outcome"] == "failed_unchanged"
    assert [requirement["after"] for requirement in result["requirements"]] == [False] * 3


def assert_done_for_good(result):
    assert result["outcome"] == "clean"
    assert [requirement["rebooted"] for requirement in result["requirements"]] == [True] * 3


def test_checkout(checkout):
    run("make", "setup", cwd=checkout)
    run(".venv/bin/ansible-playbook", "evaluate.yml", "-e", f"aftermath_task={TASK}", *SHORT_TRIAL, cwd=checkout)
    (file,) = checkout.glob("runs/*/result.json")
    assert_nothing_was_done(json.loads(file.read_text()))


def test_git_url(checkout, tmp_path):
    installation = Installation(tmp_path)
    installation.install(f"git+{checkout.as_uri()}")
    assert "qemu" in installation.run("aftermath", "doctor").lower()
    assert_nothing_was_done(installation.evaluate(*SHORT_TRIAL))


def test_galaxy_tarball_names_its_libraries_and_then_runs(dist, tmp_path):
    installation = Installation(tmp_path)
    installation.install("ansible-core")
    installation.run("ansible-galaxy", "collection", "install", "--offline", *dist.glob("aftermath-lab-*.tar.gz"))
    with pytest.raises(AssertionError, match="pip install") as refusal:
        installation.evaluate(*SHORT_TRIAL)
    assert "Traceback" not in str(refusal.value)
    advice = re.search(r'"msg": "[^"]*Run: ([^"]*)"', str(refusal.value))
    run(*shlex.split(advice[1]))
    assert_nothing_was_done(installation.evaluate(*SHORT_TRIAL))


def test_wheel_on_the_oldest_versions(wheel, tmp_path):
    installation = Installation(tmp_path, python_named_by("AFTERMATH_OLDEST_PYTHON", "python3.11"))
    installation.install(wheel, "ansible-core==2.18.*")
    assert_done_for_good(installation.evaluate(*WHOLE_TRIAL))


def test_wheel_on_the_newest_versions(wheel, tmp_path):
    python = python_named_by("AFTERMATH_NEWEST_PYTHON", *(f"python3.{minor}" for minor in range(20, 11, -1)))
    installation = Installation(tmp_path, python)
    installation.install(wheel)
    print(installation.run("ansible", "--version"))
    assert_done_for_good(installation.evaluate(*WHOLE_TRIAL))


def python_named_by(variable, *fallbacks):
    if variable in os.environ:
        return Path(os.environ[variable])
    for python in filter(None, map(shutil.which, fallbacks)):
        if subprocess.run([python, "--version"], capture_output=True).returncode == 0:  # pyenv's shims may not run
            return Path(python)
    pytest.skip(f"no suitable Python on PATH; set {variable}")
