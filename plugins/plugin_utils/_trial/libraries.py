"""Whether the Python libraries are there. pip installs them with the collection, but ansible-galaxy does not."""

from __future__ import annotations

import shlex
import sys
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement

from .._model.paths import collection_root


@cache
def installation_advice() -> str | None:
    """What the user must run first, if anything."""
    project = collection_root() / "pyproject.toml"
    if not project.is_file():  # a wheel
        return None
    return advice_for(tomllib.loads(project.read_text(encoding="utf-8"))["project"]["dependencies"])


def advice_for(requirements: Iterable[str]) -> str | None:
    missing = [requirement for requirement in requirements if not _is_met(Requirement(requirement))]
    if not missing:
        return None
    command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
    return f"Aftermath needs Python libraries that Ansible's Python lacks or has in another version. Run: {command}"


def _is_met(requirement: Requirement) -> bool:
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
