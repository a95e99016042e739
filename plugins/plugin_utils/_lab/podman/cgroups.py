"""The unified cgroup hierarchy, of which systemd in a container needs a branch."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..._model.errors import HarnessError


def unified_hierarchy() -> Path | None:
    candidates = (Path("/sys/fs/cgroup"), Path("/sys/fs/cgroup/unified"))
    return next((path for path in candidates if (path / "cgroup.controllers").exists()), None)


def missing_controllers() -> list[str]:
    """Of those that limit a container. Beside v1 they are v1's."""
    root = Path("/sys/fs/cgroup")
    listed = root / "cgroup.controllers"
    present = listed.read_text().split() if listed.exists() else os.listdir(root)
    return [name for name in ("memory", "pids") if name not in present]


def delegate(pid: int, owner: int) -> None:
    """Let systemd make groups below the container's own. The files that hold its limits stay ours."""
    own = re.search(r"(?m)^0::/(.*libpod-[\da-f]{64}.*)$", Path(f"/proc/{pid}/cgroup").read_text())
    hierarchy = unified_hierarchy()
    if not (own and hierarchy):
        raise HarnessError("podman gave the container no cgroup of its own in the unified hierarchy.")
    for name in (".", "cgroup.procs", "cgroup.threads", "cgroup.subtree_control"):
        os.chown(hierarchy / own[1] / name, owner, owner)
