"""The collection's version, however it was installed."""

from __future__ import annotations

import json
from importlib import metadata

import yaml

from .._model.paths import collection_root


def collection_version() -> str:
    manifest, galaxy = collection_root() / "MANIFEST.json", collection_root() / "galaxy.yml"
    if manifest.is_file():
        return str(json.loads(manifest.read_bytes())["collection_info"]["version"])
    if galaxy.is_file():
        return str(yaml.safe_load(galaxy.read_bytes())["version"])
    return metadata.version("ansible-aftermath")
