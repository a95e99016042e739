"""Gaps for what may have changed where the snapshots could not look, unless it would be noise anyway."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._analysis import places
from .._model.expect import matches
from .._model.finding import Gap
from .._model.snapshot import Attribute, File
from .._model.trial import Trial
from .case import Case, listed
from .policy import unread_settings

_MAX_GAPS = 20
_WORDS: dict[Attribute, str] = {
    "acl": "ACL (getfacl)",
    "acl_entries": "ACL (getfacl)",
    "capabilities": "capabilities (getcap)",
    "flags": "flags (lsattr)",
}


def blind_spots(case: Case, node: str, trial: Trial) -> list[Gap]:
    found = [*_remote(case, trial), *_attributes(case), *_untried_boot(case), *unread_settings(case)]
    if rest := found[_MAX_GAPS:]:
        found[_MAX_GAPS:] = [("files", f"{len(rest)} more may have changed unseen")]
    return [Gap(node=node, subject=subject, reason=reason) for subject, reason in found]


def unlisted_logins(case: Case, node: str) -> Iterator[str]:
    """No gap, since an idle server that wants a password from root must still be clean."""
    programs = {it.program for it in case.now.processes.values() if it.program and not it.container}
    for product in case.knowledge.products:
        if product.logins and any(matches(product.logins.program, it) for it in programs):
            was_there = bool(case.old_tree.glob(*product.logins.program))
            if product.name not in case.now.logins:
                yield f"{product.name} runs on {node}, but its logins could not be listed, so they were not judged."
            elif was_there and product.name not in case.before.logins:
                yield f"The logins of {product.name} on {node} were not judged, since the baseline could not list them."


def _remote(case: Case, trial: Trial) -> Iterator[tuple[str, str]]:
    """What a judged node serves is compared on that node."""
    others = [name for name in trial.judged_nodes if name != case.after.header.node]
    servers = {it for name in others for it in (name, *trial.nodes[name].addresses.values())}
    for point, why in case.after.header.remote_changes.items():
        server = re.split("[:/]", case.now.mounts[point].source.lstrip("/"))[0]
        if server not in servers and not case.noise.by_rule("files", f"{point}/*"):
            yield point, f"files on a network or FUSE mount are not compared, and {why}"


def _untried_boot(case: Case) -> Iterator[tuple[str, str]]:
    """An image that its own tool has made anew, from settings that stand, is as good as the package's."""
    for path, edit in case.edits.items() if case.direct_boot and case.reboot else ():
        if case.knowledge.has("boot_image", path):
            is_handled = case.authors.by_hand(path) if case.watch else case.causes.write_to(path)
            is_untried = bool(edit.before) and (is_handled or not edit.after)
        else:
            is_untried = case.knowledge.has("boot_loader", path) and edit.either.type != "d"
        if is_untried and not case.litter_sign(path):
            yield path, "the node starts without its boot loader and initramfs, so no boot has tried this change"


def _attributes(case: Case) -> Iterator[tuple[str, str]]:
    blind_to = case.after.header.blind_to
    for path, file in case.after.files.items() if blind_to and case.baseline.saw("files") else ():
        old = case.baseline.files.get(path)
        if old and (old.ctime, old.inode) == (file.ctime, file.inode):
            continue
        kinds = [kind for kind in blind_to or () if _may_hide(case, kind, path, old, file)]
        if kinds and not _is_ordinary(case, path, file):
            yield path, f"its inode changed, and a snapshot could not read its {listed(_WORDS[it] for it in kinds)}"


def _may_hide(case: Case, kind: Attribute, path: str, old: File | None, file: File) -> bool:
    if kind == "acl_entries":
        return bool(old and old.details.acl and file.details.acl)
    if file.type != "f" or (kind == "capabilities" and not file.mode & 0o111):
        return False
    if path in case.edits:
        # Only a compiled program can use capabilities.
        return kind == "capabilities" and file.form == "program"
    return file.details.stirred


def _is_ordinary(case: Case, path: str, file: File) -> bool:
    """Whether the system, a service or a package manager is what moves its ctime."""
    package = case.now.packages.get(file.package or "")
    return (
        places.is_temporary(path)
        or path.startswith(("/run/", "/dev/"))
        or places.is_log(path)
        or ("files", path) in case.set_aside
        or path in case.installed
        or bool(package and file.ctime <= package.unpacked)
        or bool(case.noise.by_rule("files", path, "changed", file.uid))
    )
