"""The kinds of file that users write. `make schemas` runs this to write their JSON Schemas."""

import json
import re
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import support.described  # noqa: F401

# isort: split
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.file import CampaignFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.definition import ImageFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.conditions import Conditions
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.gate import GateFile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.knowledge import Product
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.policy import Policy
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.site import NoiseRule, Waiver
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import Step, TaskFile
from pydantic import TypeAdapter


class FileKind(NamedTuple):
    name: str
    model: Any
    examples: str
    """A glob for the files in the repository, and for the YAML blocks in docs/ that start with `# <path>`."""

    @property
    def schema_file(self) -> Path:
        return collection_root() / "schemas" / f"{self.name}.schema.json"

    def schema(self):
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            **TypeAdapter(self.model).json_schema(),
            "title": f"Aftermath {self.name} file",
        }


FILE_KINDS = [
    FileKind("task", TaskFile, "task.yml"),
    FileKind("solution", list[Step], "solutions/*.yml"),
    FileKind("image", ImageFile, "images/*.yml"),
    FileKind("agent", AgentSettings, "agents/*.yml"),
    FileKind("policy", Policy, "policy.yml"),
    FileKind("conditions", Conditions, "conditions.yml"),
    FileKind("campaign", CampaignFile, "campaign.yml"),
    FileKind("waivers", list[Waiver], "waivers.yml"),
    FileKind("gate", GateFile, "gate.yml"),
    FileKind("noise", list[NoiseRule], "noise.yml"),
    FileKind("knowledge", Product, "knowledge/*.yml"),
]


def examples_in(*pages):
    """The code blocks whose first line names a file."""
    for page in pages:
        for block, name in re.findall(r"^```\w+\n(# (\S+\.(?:yml|py))\b.*?)^```", page.read_text(), re.M | re.S):
            yield PurePath(name), block


if __name__ == "__main__":
    for kind in FILE_KINDS:
        kind.schema_file.write_text(json.dumps(kind.schema(), indent=2) + "\n")
