"""What a node's files say that its next boot should set up."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .._analysis.ini import meaningful_lines
from .._model.knowledge import Saves
from .._model.tree import Tree, basename

_LAYERS = ("/lib", "/usr/lib", "/usr/local/lib", "/etc")


class Saved(NamedTuple):
    value: str
    file: str


def layered(tree: Tree, folder: str) -> list[str]:
    """The files of a `.d` folder in reading order, where one in /etc hides its namesake in /usr/lib."""
    by_name = {basename(path): path for layer in _LAYERS for path in tree.glob(f"{layer}/{folder}/*.conf")}
    return [by_name[name] for name in sorted(by_name)]


def sysctl_assignments(text: str) -> Iterator[tuple[str, str]]:
    for line in meaningful_lines(text):
        if found := re.fullmatch(r"-?\s*([\w./*?-]+)\s*=\s*(.*)", line):
            slashed = re.match(r"\w+/", found[1])
            key = found[1].translate(str.maketrans("/.", "./")) if slashed else found[1]
            yield key, " ".join(found[2].strip('"').split())


def sysctls(tree: Tree, keys: Iterable[str], known: Iterable[Saves], *, systemd: bool) -> dict[str, Saved]:
    # systemd reads /etc/sysctl.conf only through a link in sysctl.d, which newer systems lack.
    paths = layered(tree, "sysctl.d") + ["/etc/sysctl.conf"] * (not systemd)
    paths += (path for it in known if it.files and it.is_active(tree) for path in tree.glob(*it.files))
    keys = list(keys)
    exact, patterned = {}, {}
    for path in paths:
        for key, value in sysctl_assignments(tree.text(path)):
            if "*" in key or "?" in key:
                patterned.update(dict.fromkeys(fnmatch.filter(keys, key), Saved(value, tree.resolve(path))))
            else:
                exact[key] = Saved(value, tree.resolve(path))
    return patterned | exact


def modules(tree: Tree) -> dict[str, Saved]:
    """`loaded`, `blocked` or `configured`."""
    found = {}
    for path in layered(tree, "modprobe.d"):
        for line in meaningful_lines(tree.text(path)):
            word, name, *_ = [*line.split(), ""]
            name = name.replace("-", "_")
            if word in ("blacklist", "install") or name not in found:
                found[name] = Saved("blocked" if word in ("blacklist", "install") else "configured", path)
    for path in [*layered(tree, "modules-load.d"), "/etc/modules", *tree.glob("/etc/modules.d/*")]:
        for line in meaningful_lines(tree.text(path)):
            found[line.split()[0].replace("-", "_")] = Saved("loaded", tree.resolve(path))
    return found


def mounts(tree: Tree) -> dict[str, Saved]:
    """Mount points, and swap by its file or device, to their options."""
    found = {}
    for line in meaningful_lines(tree.text("/etc/fstab")):
        source, point, kind, options, *_ = [*line.replace("\\040", "\0").split(), "", "", ""]
        if kind == "swap":
            point = re.sub(r"^(UUID|LABEL)=", lambda by: f"/dev/disk/by-{by[1].lower()}/", source)
        if point.startswith("/") and "noauto" not in options.split(","):
            found[tree.resolve(point.replace("\0", " "))] = Saved(options, "/etc/fstab")
    return found
