"""What labs have left in podman and on the controller, seen without the product's own records."""

import subprocess
from pathlib import Path

_HIDING_V1 = ("unshare", "--mount", "--cgroup", "sh", str(Path(__file__).with_name("only_cgroup_v2.sh")))
ONLY_CGROUP_V2 = () if Path("/sys/fs/cgroup/cgroup.controllers").exists() else _HIDING_V1
"""Runs a command that sees cgroups as on most controllers, whatever this one has."""


def podman(*arguments):
    done = subprocess.run(["podman", "--runtime=runc", *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def remains_of(lab_id):
    containers = podman("ps", "--all", "--external", "--format={{.Names}}").split()
    return [name for name in containers + podman("volume", "ls", "--quiet").split() if lab_id in name]


def ownerless_cgroups():
    """Those of containers that podman no longer knows. A container's processes cannot outlive its cgroup."""
    root = Path("/sys/fs/cgroup")
    groups = [path.name for above in ("", "*/") for path in root.glob(f"{above}libpod_parent/libpod-*")]
    known = podman("ps", "--all", "--quiet", "--no-trunc").split()
    return {name for name in groups if name.rpartition("-")[2] not in known}
