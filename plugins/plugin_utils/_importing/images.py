"""Our image for another project's, by the table in images.yml."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from .._model import yamlfile
from .draft import Draft


@dataclass(frozen=True)
class StandIn:
    names: str
    image: str
    differs: str = ""
    router: bool = False
    script: str = ""


@cache
def table() -> dict[str, list[StandIn]]:
    written = yamlfile.trusted(Path(__file__).with_suffix(".yml"))
    return {kind: [StandIn(**entry) for entry in entries] for kind, entries in written.items()}


def stand_in(kind: Literal["infraset", "docker"], name: str) -> StandIn | None:
    plain = name.strip().lower()[:300]
    if kind == "docker":
        plain = re.sub(r"^([^/]+/)?library/|^docker\.io/|@sha256:\w+$", "", plain)
        plain += "" if ":" in plain else ":latest"
    else:
        plain = re.sub(r"^antrieb:|:v\d+$", "", plain)
    return next((entry for entry in table()[kind] if re.fullmatch(entry.names, plain)), None)


def add_node(draft: Draft, node: str, kind: Literal["infraset", "docker"], image: str) -> dict[str, Any]:
    """Returns the node's keys in task.yml."""
    keys: dict[str, Any] = draft.settings.setdefault("nodes", {}).setdefault(node, {})
    found = stand_in(kind, image)
    if not found:
        draft.missing.append(f"Aftermath has no image like {image}. Give {node} an `image` that holds the same.")
        return keys
    keys.update({"image": found.image} | ({"role": "router"} if found.router else {}))
    if found.differs:
        draft.notes.append(f"Our image {found.image} stands in for {image}: {found.differs}.")
    if found.script:
        draft.add_script(node, "Install what the base image has", found.script)
    return keys
