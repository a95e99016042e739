"""What `expect` calls for in the kernel's state, and what persists it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._model.expect import matches
from .. import saved
from ..changes import Ref
from ..sysctl_groups import grouped
from . import names
from .index import Index, Seeds
from .saving import boot_scripts, firewall_includes, is_scripted, saved_files, units_at_work

_FORWARDING = (
    "net.ipv4.ip_forward",
    "net.inet*.ip*.forwarding",
    "net.ipv?.conf.*.forwarding",
    "net.ipv4.conf.*.rp_filter",
    "net.ipv4.ip_nonlocal_bind",
    # Bringing up a tunnel sets these.
    "net.ipv4.conf.all.send_redirects",
    "net.ipv4.conf.all.src_valid_mark",
    "net.core.xfrm_acq_expires",
)
# A network manager sets these on each link that it takes over.
_OF_MANAGED_LINK = re.compile(
    r"net\.ipv[46]\.conf\.(?!all\.|default\.)([^.]+)\."
    r"(?:promote_secondaries|accept_ra\w*|addr_gen_mode|autoconf|disable_ipv6|use_tempaddr|stable_secret|mtu|proxy_ndp)"
)


def kernel_seeds(index: Index) -> Seeds:
    sources = {"sysctls": _sysctls, "modules": _modules, "mounts": _mounts, "firewall": _firewall, "network": _network}
    for key, source in sources.items():
        yield from ((key, ref) for ref in source(index))
        if getattr(index.facts.expect, key):
            yield from ((key, ref) for ref in _persisters(index, key))
    yield from _policy(index)


def _policy(index: Index) -> Seeds:
    facts = index.facts
    for key in (it for it in facts.changes.system if it.startswith("selinux ")):
        _, kind, name = key.split(maxsplit=2)
        if kind == "port" and matches(facts.expect.ports, name):
            yield "ports", ("system", key)
        elif kind == "context" and matches(facts.expect.paths, name.partition("(")[0]):
            yield "paths", ("system", key)
        elif kind in ("boolean", "module") and facts.asking.names(name):
            yield "instruction", ("system", key)
        else:
            continue
        tools = (it for it in facts.changes.packages if facts.knowledge.has("policy_tool", it))
        yield from (("packages", ("software", it)) for it in tools if it in facts.now.packages)


def _sysctls(index: Index) -> Iterator[Ref]:
    facts = index.facts
    globs = facts.expect.sysctls + (_FORWARDING if facts.expect.network else ())
    for group in grouped(facts.changes.sysctls, facts.saved_changes["sysctls"].__contains__).values():
        if any(matches(globs, key) for key in group):
            yield from (("sysctls", key) for key in group)
    yield from (
        ref for key in facts.saved_changes["sysctls"] if matches(globs, key) for ref in _saved(index, "sysctls", key)
    )
    # A file that sets an expected key to the value it already had changes nothing, and is still called for.
    for path in map(facts.tree.resolve, (*saved.layered(facts.tree, "sysctl.d"), "/etc/sysctl.conf")):
        if path in facts.edits and any(
            matches(globs, key) for key, _ in saved.sysctl_assignments(facts.tree.text(path))
        ):
            yield "links", path


def _modules(index: Index) -> Iterator[Ref]:
    facts, expect = index.facts, index.facts.expect
    globs = (
        *(name.replace("-", "_") for name in expect.modules),
        *(facts.knowledge.names("network_module") if expect.network else ()),
    )
    for name in (*facts.changes.modules, *facts.saved_changes["modules"]):
        if matches(globs, name):
            yield from _saved(index, "modules", name)
    if expect.modules:
        yield from (("links", path) for path in facts.edits if path.startswith("/boot/initr"))


def _mounts(index: Index) -> Iterator[Ref]:
    facts, globs = index.facts, index.facts.expect.mounts
    swap = {key for state in (facts.before, facts.now) for key, mount in state.mounts.items() if mount.type == "swap"}
    for point in (*facts.changes.mounts, *facts.saved_changes["mounts"]):
        if matches(globs, point) or (point in swap and "swap" in globs):
            yield from _saved(index, "mounts", point)
            yield from _of_mount(index, point)


def _firewall(index: Index) -> Iterator[Ref]:
    facts = index.facts
    yield from (("firewall", key) for key in facts.changes.firewall if _names_any(facts.expect.firewall, key))
    yield from (("files", path) for path in firewall_includes(facts) if facts.expect.firewall)
    for chain in facts.now.firewall.values() if facts.expect.firewall else ():
        yield "packages", "nftables"
        if chain.syntax == "iptables":
            yield "packages", "iptables"


def _network(index: Index) -> Iterator[Ref]:
    facts = index.facts
    for kind, keys in (("network", list(facts.changes.network)), ("system", ["hostname", "resolver"])):
        yield from ((kind, key) for key in keys if _names_any(facts.expect.network, key))
    links = {word for key in facts.changes.network if _names_any(facts.expect.network, key) for word in key.split()}
    for key in facts.changes.sysctls:
        if (found := _OF_MANAGED_LINK.fullmatch(key)) and found[1] in links and not facts.causes.mentioning(key):
            yield "sysctls", key


def _saved(index: Index, kind: str, key: str) -> list[Ref]:
    return [(kind, key), *(("links", path) for path in index.facts.saved_in(kind, key))]


def _names_any(globs: tuple[str, ...], entry: str) -> bool:
    return any(matches(globs, spelling) for word in entry.split() for spelling in (word, word.partition("/")[0]))


def _of_mount(index: Index, point: str) -> Iterator[Ref]:
    facts = index.facts
    yield "links", point
    if mount := facts.now.mounts.get(point):
        for helper in facts.tree.glob(f"/usr/sbin/mount.{mount.type}", f"/usr/sbin/fsck.{mount.type}"):
            yield "files", helper
    for line in names.without_comments(facts.tree.text("/etc/fstab")).splitlines():
        if point in line.split()[:2]:
            yield from (("files", path) for path in names.absolute_paths(line) if path in facts.edits)
    for name, unit in facts.now.services.items():
        if name.endswith((".mount", ".swap")) and point in unit.paths:
            yield "services", name


def _persisters(index: Index, key: str) -> Iterator[Ref]:
    facts = index.facts
    for saves in facts.knowledge.saves(key):
        units = [
            name
            for name in units_at_work(facts, saves)
            if (it := facts.now.services[name]).enabled or it.state != "stopped" or name in facts.before.services
        ]
        yield from (("services", name) for name in units)
        if units and saves.related:
            yield from (("folders", glob.removesuffix("/**")) for glob in saves.related if glob.endswith("/**"))
    direct = saved_files(facts, key) if key == "firewall" else saved_files(facts, key, related=True)
    yield from (("files", path) for path in direct if not index.litter.bars(path))
    yield from (ref for ref, text in boot_scripts(facts) if is_scripted(facts, key, text))
