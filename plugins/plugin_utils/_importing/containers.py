"""Harbor's containers as nodes: the agent's own, and the further services of a Compose file."""

from __future__ import annotations

import posixpath
import re
import shlex
from dataclasses import replace
from math import ceil
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from .._model import userfile, yamlfile
from .._model.errors import InputError
from . import images
from .build import Build
from .config import Environment
from .draft import Draft
from .shell import Context, without_outside_values
from .source import Foreign, Source, other_keys

MAIN = "main"

_IDLE = ["sh", "-c", "sleep infinity"]
"""What Harbor runs in place of the image's CMD."""
_PROFILE = "/etc/profile.d/task.sh"
_STARTER = "/usr/local/sbin/container-start"
_UNIT = f"""[Unit]
Description=What the container would run
After=network.target
[Service]
ExecStart={_STARTER}
Restart=on-failure
RestartSec=2
[Install]
WantedBy=multi-user.target
"""


def _mapping(value: Any) -> Any:
    if isinstance(value, list):
        return {name: text if sign else None for name, sign, text in (str(item).partition("=") for item in value)}
    return value or {}


Variables = Annotated[dict[str, str | None], BeforeValidator(_mapping)]
Words = Annotated[list[str] | None, BeforeValidator(lambda it: shlex.split(it) if isinstance(it, str) else it)]


class _Recipe(Foreign):
    context: str = "."
    dockerfile: str = "Dockerfile"
    args: Variables = Field(default_factory=dict)


class _Service(Foreign):
    image: str | None = None
    build: Annotated[_Recipe | None, BeforeValidator(lambda it: {"context": it} if isinstance(it, str) else it)] = None
    environment: Variables = Field(default_factory=dict)
    entrypoint: Words = None
    command: Words = None
    working_dir: str | None = None
    user: str | None = None
    volumes: list[Any] = Field(default_factory=list)


class _Compose(Foreign):
    services: dict[str, Annotated[_Service, BeforeValidator(lambda it: it or {})]] = Field(default_factory=dict)


def add_nodes(source: Source, draft: Draft, environment: Environment) -> Context:
    """Returns the context of commands on the agent's node."""
    services = _services(source, draft)
    main = services.pop(MAIN, _Service())
    draft.settings["nodes"] = {MAIN: {}}
    for name, service in services.items():
        _add_service(source, draft, name, service)
    draft.notes.append("A node is a whole system and no container, so the services that packages bring are running.")

    prebuilt = environment.docker_image or (None if "$" in (main.image or "") else main.image)
    if not main.build and source.find("environment/Dockerfile"):
        main.build = _Recipe()
    if main.build and prebuilt:
        draft.notes.append(f"The node is made by the Dockerfile, and not from the image {prebuilt}.")
    elif not main.build and not prebuilt:
        raise InputError(f"{source.folder} has no environment/Dockerfile, and its task.toml no docker_image.")
    elif not main.build and any(name.startswith("environment/") for name in source.unused()):
        draft.missing.append("Harbor would put the files of environment/ on the node. Copy them in prepare.yml.")
    main.image = prebuilt
    main.environment |= environment.env
    context = _add_node(source, draft, MAIN, main)
    if environment.workdir:
        context = replace(context, workdir=posixpath.join("/", environment.workdir))
    _furnish(draft, context, environment)
    return context


def _services(source: Source, draft: Draft) -> dict[str, _Service]:
    file = source.find("environment/docker-compose.yaml", "environment/docker-compose.yml")
    if not file:
        return {}
    compose = userfile.parse(yamlfile.plain(yamlfile.compose(source.file(file)), file) or {}, _Compose, file)
    draft.note_all(f"Left out of {file.name}", other_keys(compose))
    for name, service in compose.services.items():
        # Older tasks mount Harbor's own log folders.
        mounts = [str(it) for it in service.volumes if not re.search(r"_LOGS_PATH|:/logs\b", str(it))]
        if mounts:
            draft.missing.append(f"The volumes of {name} are left out: {', '.join(mounts)}. Fill them in prepare.yml.")
        elif service.volumes:
            draft.notes.append(f"The volumes of {name} for Harbor's logs are left out.")
    return compose.services


def _add_service(source: Source, draft: Draft, name: str, service: _Service) -> None:
    node = name.lower().replace("_", "-")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", node) or node in draft.settings["nodes"]:
        raise InputError(f"{source.folder}: the service {name} cannot give its name to a node.")
    if node != name:
        draft.missing.append(f"The service {name} became the node {node}. Change its name where the task uses it.")
    _add_node(source, draft, node, service)
    draft.settings["nodes"][node]["role"] = "witness"  # Harbor's agent has no shell there either


def _add_node(source: Source, draft: Draft, node: str, service: _Service) -> Context:
    context, entrypoint, command = Context(), list[str](), list[str]()
    if recipe := service.build:
        folder = source.inside(source.need("environment") / recipe.context.replace("${CONTEXT_DIR}", "."))
        file = source.need(str((folder / recipe.dockerfile).relative_to(source.folder)))
        build = Build(source, draft, node, file, folder, without_outside_values(draft, recipe.args))
        context, entrypoint, command = build.context, build.entrypoint, build.command
    else:
        images.add_node(draft, node, "docker", service.image or "(none)")
    context = context.changed(without_outside_values(draft, service.environment), service.user)
    if service.working_dir:
        context = replace(context, workdir=posixpath.join("/", service.working_dir))
    if service.entrypoint is not None:
        entrypoint, command = service.entrypoint, []
    if node == MAIN:
        if command:
            draft.notes.append("The Dockerfile's CMD is not run, as in Harbor.")
        command = _IDLE
    words = [*entrypoint, *(command if service.command is None else [it.replace("$$", "$") for it in service.command])]
    if words and words != _IDLE:
        _start(draft, node, context, words)
    return context


def _start(draft: Draft, node: str, context: Context, words: list[str]) -> None:
    starter = f"#!/bin/sh\nexport HOME=/root\n{context.script(words)}\n"
    script = (
        f"printf %s {shlex.quote(starter)} >{_STARTER}\nchmod 700 {_STARTER}\n"
        f"printf %s {shlex.quote(_UNIT)} >/etc/systemd/system/container.service\n"
        "systemctl enable --now container.service"
    )
    draft.add_script(node, "Start what the container would run", script)
    draft.notes.append(f"The container's own command is container.service on {node}, and runs again at each boot.")


def _furnish(draft: Draft, context: Context, environment: Environment) -> None:
    """Give the agent's node its size, Harbor's folders, and what stands in for the context of a command."""
    node = draft.settings["nodes"][MAIN]
    if environment.memory_mb or environment.memory:
        node["memory"] = environment.memory_mb or environment.memory
    if environment.cpus:
        node["cpus"] = ceil(environment.cpus)
    script = f"mkdir -p {shlex.quote(context.workdir)}\nmkdir -p -m 777 /logs/agent /logs/artifacts"
    added = [f"The working directory for this task is {context.workdir}."] if context.workdir != "/" else []
    if exports := context.exports():
        script += f"\nprintf %s {shlex.quote(exports)} >{_PROFILE}"
        added.append(f"To get this task's environment variables in a shell, run `. {_PROFILE}`.")
    draft.add_script(MAIN, "Make Harbor's folders and variables", script)
    if added:
        draft.instruction += "\n\n" + " ".join(added)
        draft.notes.append(f"Commands start in /root, in a plain shell, so the instruction now ends: {' '.join(added)}")
    if check := environment.healthcheck:
        attempts = check.retries + ceil(check.start_period_sec / max(check.interval_sec, 1))
        probe = context.script(["/bin/sh", "-c", check.command])
        draft.add_script(MAIN, "Wait for the health check", probe, attempts=attempts, delay=check.interval_sec)
