"""What a provider adds to the inventory variables of its nodes. Clients import this, so it stays light."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from .._model.files import write_atomically

_FILE = "hostvars.json"


def store_variables(lab_folder: Path, by_node: Mapping[str, Mapping[str, object]]) -> None:
    write_atomically(lab_folder / _FILE, json.dumps(by_node))


def stored_variables(lab_folder: Path, node: str) -> dict[str, object]:
    try:
        return dict(json.loads((lab_folder / _FILE).read_bytes()).get(node, {}))
    except FileNotFoundError:
        return {}
