"""Refusing a scenario that would go green without its hosts having been checked."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ..._model.errors import InputError
from ..._model.run import RunFolder
from .scenario import Scenario

BASELINE, VERIFY = "aftermath.lab.baseline", "aftermath.lab.verify"


def check_baseline(scenario: Scenario) -> None:
    config = scenario.config()
    steps: list[str] = config["scenario"]["test_sequence"]
    converges = [number for number, step in enumerate(steps) if step == "converge"]
    later = [file for step in steps[max(converges, default=0) :] for file in playbooks_of(scenario, config, step)]
    if not any(imports(file, VERIFY) for file in later):
        why = "" if _runs_verify_playbook(config) else " With this verifier, Molecule never runs verify.yml."
        raise InputError(
            f"No step of `molecule test` imports {VERIFY} after converge, so the scenario would pass unchecked.{why} "
            "Import it in side_effect.yml, and have side_effect in the test_sequence."
        )
    if scenario.note() and any(imports(file, BASELINE) for file in playbooks_of(scenario, config, "converge")):
        raise InputError(
            "A second baseline would hide what the first converge left. "
            f"Import {BASELINE} in prepare.yml instead, or run `molecule destroy`."
        )


def check_verify(scenario: Scenario, run: RunFolder) -> None:
    note = scenario.note()
    if not note or note.run_dir != run.path:
        raise InputError(
            f"There is no baseline of these instances in {run.path}. "
            f"Import {BASELINE} in prepare.yml, and create them anew."
        )


def playbooks_of(scenario: Scenario, config: dict[str, Any], step: str) -> list[Path]:
    """The files that Molecule plays for a step, such as `side_effect other.yml`."""
    action, *files = step.split(" ")
    if action == "verify" and not _runs_verify_playbook(config):
        return []
    return [scenario.folder / file for file in files or filter(None, [playbook_names(config).get(action)])]


def playbook_names(config: dict[str, Any]) -> dict[str, str]:
    return dict(config.get("ansible", {}).get("playbooks") or config["provisioner"]["playbooks"])


def imports(playbook: Path, name: str, seen: frozenset[Path] = frozenset()) -> bool:
    """Whether the playbook uses the playbook or role of that name, by itself or through other playbooks."""
    try:
        plays = yaml.load(playbook.read_bytes(), yaml.BaseLoader)  # which lets tags such as !vault be
    except (OSError, yaml.YAMLError):
        return False
    targets = [
        target.strip()
        for play in (plays if isinstance(plays, list) else ())
        for key, target in (play.items() if isinstance(play, dict) else ())
        if str(key).rpartition(".")[2] == "import_playbook" and isinstance(target, str)
    ]
    files = {(playbook.parent / target).resolve() for target in targets} - seen
    return name in targets or name in _roles(plays) or any(imports(file, name, seen | files) for file in files)


def _roles(part: object, key: str = "") -> Iterator[str]:
    if isinstance(part, str) and key in ("roles", "role", "import_role", "include_role"):
        yield part.strip().removeprefix("name=")
    elif isinstance(part, list):
        yield from (role for item in part for role in _roles(item, key))
    elif isinstance(part, dict):
        for name, value in part.items():
            yield from _roles(value, key if name == "name" else str(name).rpartition(".")[2])


def _runs_verify_playbook(config: dict[str, Any]) -> bool:
    return bool(config["verifier"]["name"] == "ansible" and config["verifier"]["enabled"])
