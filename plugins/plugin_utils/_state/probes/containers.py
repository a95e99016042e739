"""The containers and images of Docker and of root's Podman."""

from __future__ import annotations

import json
from typing import Any

from ..._model.state import Container, State
from ..probe import Look, Probe

# Asking would start a Docker that only its socket stands for, and would have Podman set up its storage.
_IN_USE = {"docker": "/run/docker.pid", "podman": "/var/lib/containers/storage/*-images/images.json"}
_FUNCTIONS = """
inspect() { ids=$(limit 120 "$1" ps -aq) && if [ -n "$ids" ]; then limit 120 "$1" container inspect $ids; fi; }
images() { limit 120 "$1" images --format '{{.Repository}}:{{.Tag}} {{.ID}}'; }
"""


def _script(look: Look) -> str:
    asks = [
        f"have {engine} && ask {engine} inspect {engine} && ask {engine}_images images {engine}"
        for engine, sign in _IN_USE.items()
        if look.tree.glob(sign)
    ]
    return _FUNCTIONS + "\n".join(asks) if asks else ""


def _parse(look: Look, state: State) -> None:
    for engine in _IN_USE:
        restarter = state.services.get("docker.service" if engine == "docker" else "podman-restart.service")
        for found in json.loads(look.answers.text(engine).strip() or "[]"):
            state.containers[found["Name"].lstrip("/")] = _container(
                engine, found, bool(restarter and restarter.enabled)
            )
        for name, identity in map(str.split, look.answers.text(f"{engine}_images").splitlines()):
            state.images[identity if name.startswith("<none>") else name] = identity


def _container(engine: str, found: dict[str, Any], engine_restarts: bool) -> Container:
    host = found["HostConfig"]
    image = found.get("ImageName") or found["Config"]["Image"]
    policy = (host.get("RestartPolicy") or {}).get("Name")
    return Container(
        engine=engine,
        image=image if ":" in image.rpartition("/")[2] else f"{image}:latest",
        running=found["State"]["Running"],
        restarts=engine_restarts and policy in ("always", "unless-stopped"),
        ports=tuple(
            f"{inner.rpartition('/')[2]}/{binding['HostPort']}"
            for inner, bindings in (host.get("PortBindings") or {}).items()
            for binding in bindings or ()
        ),
        paths=tuple(mount["Source"] for mount in found.get("Mounts") or () if mount.get("Source")),
        identity=found["Id"],
    )


PROBE = Probe(("containers", "images"), _parse, _script)
