"""Finding out whether podman can run a node here, beyond what the provider checks before each lab."""

from __future__ import annotations

from ..._model.errors import HarnessError
from . import engine
from .cgroups import missing_controllers

_NEEDS = {
    "namespaces, which root in a container may lack": ("unshare", "--mount", "--net", "--pid", "--fork", "true"),
    "user namespaces": ("unshare", "--user", "true"),
    "bridges and veth": ("unshare", "--net", "sh", "-c", "ip link add type bridge && ip link add type veth"),
    "a loop device": ("losetup", "--find"),
    "a podman that works": (*engine.PODMAN, "info"),
}


def try_controller() -> None:
    if missing := missing_controllers():
        raise HarnessError(f"The podman provider needs the cgroup controller {' and '.join(missing)}, to limit a node.")
    for need, command in _NEEDS.items():
        try:
            engine.run(*command)
        except HarnessError as error:
            raise HarnessError(f"The podman provider needs {need}: {error}") from error
