"""Where a walk of one file system stops, and which of the things behind are walked too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..._model.snapshot import File
from ..._model.state import Mount
from ..._model.tree import within

_NOT_FILES = re.compile(
    r"autofs|binfmt_misc|bpf|cgroup2?|configfs|debugfs|devpts|efivarfs|fusectl|hugetlbfs|mqueue|nfsd|nsfs|proc|pstore"
    r"|rpc_pipefs|securityfs|selinuxfs|sysfs|tracefs|fuse\.lxcfs|squashfs|iso9660|udf|erofs|swap"
    r"|devfs|fdescfs|procfs|linprocfs|linsysfs|nullfs|unionfs|cd9660|fuse\.unionfs(?:-fuse)?"
)
_REMOTE = re.compile(r"nfs4?|cifs|smb3|smbfs|9p|ceph|glusterfs|lustre|afs|davfs|vboxsf|virtiofs|fuse(?:\..+)?")
_LAYERED = ("overlay", "aufs")
_CONTAINERS = re.compile(
    r"/var/lib/(?:docker|containerd|containers|kubelet)/(?!volumes/|storage/volumes/).*"
    r"|.*/(?:merged|rootfs|btrfs/subvolumes/[^/]+|containerd-mount\d+)",
    re.DOTALL,
)
_SUBVOLUME_INODE = 256


def is_containers(path: str) -> bool:
    """The root or a layer of a container, wherever its engine keeps them."""
    return bool(_CONTAINERS.fullmatch(path))


def remote_points(mounts: Mapping[str, Mount]) -> list[str]:
    return [point for point, kind in _of_files(mounts).items() if _REMOTE.fullmatch(kind)]


def local_points(mounts: Mapping[str, Mount], dead: Iterable[str]) -> list[str]:
    return ["/"] + [
        point
        for point, kind in _of_files(mounts).items()
        if not (_REMOTE.fullmatch(kind) or (kind in _LAYERED and is_containers(point)))
        and not any(within(point, away) for away in dead)
    ]


def inner_points(mounts: Mapping[str, Mount], points: Iterable[str]) -> list[str]:
    """Of these local mounts, the overlays and those inside a remote one."""
    remote = remote_points(mounts)
    return [
        point
        for point in points
        if point != "/" and (mounts[point].type in _LAYERED or any(within(point, away) for away in remote))
    ]


def subvolumes(files: Mapping[str, File], mounts: Mapping[str, Mount]) -> list[str]:
    """A btrfs subvolume is a device of its own, although nothing mounts it."""
    if not any(mount.type == "btrfs" for mount in mounts.values()):
        return []
    return [
        path
        for path, file in files.items()
        if file.inode == _SUBVOLUME_INODE and file.type == "d" and path not in mounts and not is_containers(path)
    ]


def _of_files(mounts: Mapping[str, Mount]) -> dict[str, str]:
    return {
        point: mount.type
        for point, mount in mounts.items()
        if not (point == "/" or within(point, "/proc") or within(point, "/sys") or _NOT_FILES.fullmatch(mount.type))
    }
