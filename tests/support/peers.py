"""Real programs that tests talk to, installed into the cache when they are first needed."""

import fcntl
import shutil
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder


def installed(name, install):
    """The folder that `install(folder)` has filled, now or on an earlier run."""
    folder = cache_folder() / "tests" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.parent / f".{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / ".complete").touch()
    return folder


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


def from_conda_forge(folder, package):
    if not shutil.which("micromamba"):
        pytest.skip(f"micromamba is needed to install {package}")
    run("micromamba", "create", "--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge", package)


def from_pypi(folder, python, *packages):
    run(python, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--no-compile", *packages)
