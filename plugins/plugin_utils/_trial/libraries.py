"""Whether the Python libraries are there. pip installs them with the collection, but ansible-galaxy does not."""

from __future__ import annotations

import shlex
import sys
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from typing import Literal

from packaging.requirements import Requirement

from .._model.paths import collection_root

Part = Literal["checks", "labs"]
# Snapshots and the judge need none of these.
ONLY_FOR: dict[Part, set[str]] = {
    "checks": {"pytest", "pytest-testinfra"},
    "labs": {
        *("ansible-runner", "anthropic", "asyncssh", "httpx2", "mcp", "mcp-types", "openai"),
        *("pycdlib", "qemu.qmp", "starlette", "typer", "uvicorn"),
    },
}


@cache
def installation_advice(*parts: Part) -> str | None:
    """What the user must run first, if anything, to use these parts of the collection."""
    project = collection_root() / "pyproject.toml"
    if not project.is_file():  # a wheel
        return None
    spared = {name for part, names in ONLY_FOR.items() if part not in parts for name in names}
    declared = tomllib.loads(project.read_text(encoding="utf-8"))["project"]["dependencies"]
    return advice_for(it for it in declared if Requirement(it).name not in spared)


def advice_for(requirements: Iterable[str]) -> str | None:
    missing = [requirement for requirement in requirements if not _is_met(requirement)]
    if not missing:
        return None
    command = shlex.join([sys.executable, "-m", "pip", "install", *missing])
    return f"Aftermath needs Python libraries that Ansible's Python lacks or has in another version. Run: {command}"


@cache
def _is_met(written: str) -> bool:
    requirement = Requirement(written)
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
