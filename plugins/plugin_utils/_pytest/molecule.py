"""Standing in for verify.yml, which Molecule does not play when testinfra is its verifier."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

import pytest

from .._model.errors import InputError
from .._trial.molecule.scenario import Scenario
from .._trial.molecule.sequence import VERIFY, imports, playbook_names


def ensure_verified() -> None:
    """`molecule test` has verified in an earlier step. `molecule verify` alone has not."""
    scenario = Scenario.current()
    note = scenario.note() if scenario else None
    if not (scenario and note) or note.kind != "verify" or scenario.fresh_run():
        return
    config = scenario.config()
    playbook = scenario.folder / playbook_names(config)["verify"]
    if imports(playbook, VERIFY):
        arguments = config.get("ansible", {}).get("executor", {}).get("args", {}).get("ansible_playbook", [])
        words = ["-i", scenario.inventory_file.parent, *arguments, playbook]
        command = [sys.executable, "-P", "-m", "ansible", "playbook", *map(str, words)]
        environment = os.environ | {"MOLECULE_VERIFIER_NAME": "ansible"}  # in case the playbook starts pytest
        if subprocess.run(command, env=environment, stdin=subprocess.DEVNULL).returncode:
            pytest.exit(f"{playbook.name} failed, for the reason above.", pytest.ExitCode.TESTS_FAILED)
    if not scenario.fresh_run():
        pytest.exit(
            f"This Molecule command has not run {VERIFY}. Import it in {playbook.name}, or run `molecule test`.",
            pytest.ExitCode.TESTS_FAILED,
        )


def scenario_run() -> Path:
    if not (scenario := Scenario.current()):
        raise InputError("Outside Molecule, the aftermath fixture needs --aftermath-run FOLDER.")
    if not (run := scenario.fresh_run()):
        raise InputError(f"Neither aftermath.lab.evaluate nor {VERIFY} has judged these instances as they are now.")
    return run.path
