"""InfraSet's definition of a cluster, and its set-up as steps of prepare.yml."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from typing import Literal

from pydantic import Field

from .._model.errors import InputError
from .._model.userfile import unknown
from . import cluster
from .draft import Draft
from .shell import DOWNLOADS, USE_PROXY, Context
from .source import Foreign, Source, other_keys

FILES = ("environment/harbor_antrieb.toml", "environment/infraset.toml")

_LOGIN_SHELL = ["/bin/sh", "-c", 'exec "$(command -v bash || echo sh)" -lc "$0"']
_THEIR_OWN = re.compile(r"\bCLUSTER_SSH_P\w+|\bvsock-agent\b|\bantrieb\b")


class _Step(Foreign):
    id: str = Field(pattern=r"^[a-zA-Z0-9_-]{1,64}$")
    stage: int = 0
    node: str
    command: str
    retries: int = Field(default=1, ge=1, le=120)
    retry_delay_sec: float = Field(default=1, ge=0, le=60)


class _Observation(_Step):
    required: bool = True


class _Setup(Foreign):
    steps: list[_Step] = Field(max_length=500)


class _Baseline(Foreign):
    observations: list[_Observation] = Field(max_length=500)


class _Prepare(Foreign):
    enabled: bool = False
    mode: Literal["static", "ai"] = "static"
    setup: str = "prepare/setup.toml"
    baseline: str = "prepare/baseline.toml"


class _Definition(cluster.Cluster):
    initialize: list[str] = Field(default_factory=list)
    base_runbooks: list[str] = Field(default_factory=lambda: ["antrieb/primer"])
    control_node: str = "node1"
    prepare: _Prepare = Field(default_factory=_Prepare)


def add_nodes(source: Source, draft: Draft, file: Path) -> str:
    """Returns the node on which tests and the oracle would run."""
    definition = source.toml(file, _Definition)
    cluster.add_nodes(draft, definition, file)
    nodes = draft.settings["nodes"]
    if definition.control_node not in nodes:
        raise InputError(f"{file}: control_node: {unknown('node', definition.control_node, nodes)}")
    draft.notes.append("InfraSet's images hold more tools than ours, such as jq, wget and chrony.")
    draft.note_all("The agent is not given the runbooks", definition.base_runbooks)
    draft.note_all("Not run, so your image must have its own package sources: the initializers", definition.initialize)
    draft.note_all(f"Left out of {file.name}", other_keys(definition))
    if definition.prepare.enabled and definition.prepare.mode == "ai":
        draft.missing.append("A model sets this task up, from a prompt. Write that set-up in prepare.yml.")
    elif definition.prepare.enabled:
        _add_setup(source, draft, definition.prepare)
    if any(node.get("role") == "router" for node in nodes.values()):
        draft.settings["category"] = "network"
    elif definition.prepare.enabled:
        draft.settings["category"] = "brownfield"
    return definition.control_node


def _add_setup(source: Source, draft: Draft, prepare: _Prepare) -> None:
    file = source.need(prepare.setup)
    setup = source.toml(file, _Setup)
    draft.note_all(f"Left out of {file.name}", other_keys(setup))
    for step in sorted(setup.steps, key=lambda it: it.stage):
        _add_step(draft, file, "Set up", step)
    shared = (str(stage) for stage, count in Counter(it.stage for it in setup.steps).items() if count > 1)
    draft.note_all("Steps run one after the other, and not at once, in the stages", shared)
    if not (observed := source.find(prepare.baseline)):
        return
    baseline = source.toml(observed, _Baseline)
    draft.note_all(f"Left out of {observed.name}", other_keys(baseline))
    for step in sorted((it for it in baseline.observations if it.required), key=lambda it: it.stage):
        _add_step(draft, observed, "Confirm", step)
    draft.notes.append(f"The observations of {observed.name} must succeed, but their output is not kept.")
    draft.note_all("Optional observations are not run", (it.id for it in baseline.observations if not it.required))


def _add_step(draft: Draft, file: Path, verb: str, step: _Step) -> None:
    nodes = draft.settings["nodes"]
    if step.node not in nodes:
        raise InputError(f"{file}: {step.id}: {unknown('node', step.node, nodes)}")
    addresses = {name: next(filter(None, reversed(node["networks"].values())), "") for name, node in nodes.items()}
    variables = {
        "NODE_NAME": step.node,
        "NODE_INDEX": step.node.removeprefix("node"),
        "NODE_IP": addresses[step.node],
        "CLUSTER_HOSTS": "\n".join(f"{address} {name}" for name, address in addresses.items() if address),
    }
    if theirs := sorted(set(_THEIR_OWN.findall(step.command))):
        draft.missing.append(f"The step {step.id} uses what only InfraSet's machines have: {', '.join(theirs)}.")
    if downloads := bool(DOWNLOADS.search(step.command)):
        draft.notes.append(f"The step {step.id} may download, which fails unless aftermath_egress allows it.")
    script = USE_PROXY * downloads + Context("/root", env=variables).script([*_LOGIN_SHELL, step.command])
    draft.add_script(step.node, f"{verb} {step.id}", script, attempts=step.retries, delay=step.retry_delay_sec)
