"""Proposing a strict `expect` from a run. The run is judged again after each addition, so that the list stays short."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .._analysis import places
from .._model.expect import Expect
from .._model.finding import Finding
from .._model.result import Result
from .._model.run import RunFolder
from .._model.tree import basename, parent
from .._model.trial import Trial
from .network import key_word
from .node import NodeVerdict
from .sysctl_groups import grouped
from .verdict import judge

Entries = Iterator[tuple[str, str]]
"""Each a key of `expect` and a value for it."""

_GRAVE = ("secret.", "damage.", "exposure.", "provenance.")
_MOST_OF_A_FOLDER = 5
_VARYING = re.compile(
    r"\d{4}-?[01]\d-?[0-3]\d(?:[T_-]?[\d:]{4,8}Z?)?"  # a date
    r"|(?<![a-z\d])(?=[a-f-]*\d)[a-f\d]{8,}(?:-[a-f\d]{4,})*(?![a-z\d])"  # a digest or a UUID
    r"|\d+(?:\.\d+)+|(?<=[/-])\d+(?=/)"  # a version
    r"|(?<=[._-])(?=[A-Za-z]*\d)(?=[a-z\d]*[A-Z])(?=[A-Z\d]*[a-z])[A-Za-z\d]{6,}$"  # mktemp's ending
)
_VERSION_IN_NAME = re.compile(r"\d+(?:\.\d+)+|(?<=-)\d+(?![a-z\d])")


class Footprint(NamedTuple):
    expect: Expect
    accepted: list[Finding]
    """About secrets, damage, exposure and provenance: with `expect`, they no longer count."""
    result: Result
    """The verdict with `expect`."""


def footprint(run: RunFolder) -> Footprint:
    trial = run.read_trial()
    expect = Expect(strict=True)
    for node in trial.nodes.values():
        expect = expect.merged(node.expect or Expect())
    seen: dict[tuple[str, str, str], Finding] = {}
    # What an earlier step names explains much that a later one would list.
    for step in (_software, _units, _settings, _paths, _paths):
        result, entries = _judged(run, trial, expect, step)
        seen |= _grave(result)
        expect = expect.merged(Expect.model_validate(entries))
    result = judge(run, with_expect(trial, expect))
    still = _grave(result)
    return Footprint(expect, [finding for key, finding in seen.items() if key not in still], result)


def with_expect(trial: Trial, expect: Expect) -> Trial:
    nodes = {name: node.model_copy(update={"expect": expect}) for name, node in trial.nodes.items()}
    return trial.model_copy(update={"nodes": nodes})


def _judged(
    run: RunFolder, trial: Trial, expect: Expect, step: Callable[[NodeVerdict], Entries]
) -> tuple[Result, dict[str, list[str]]]:
    entries: set[tuple[str, str]] = set()
    result = judge(run, with_expect(trial, expect), lambda verdict: entries.update(step(verdict)))
    values = defaultdict(list)
    for key, value in sorted(entries):
        values[key].append(value)
    return result, values


def _grave(result: Result) -> dict[tuple[str, str, str], Finding]:
    return {(it.rule, it.node, it.subject): it for it in result.findings if it.counts and it.rule.startswith(_GRAVE)}


def _flagged(verdict: NodeVerdict, kind: str, *rules: str) -> list[str]:
    """The changes of this kind that count under one of these rules."""
    changes = getattr(verdict.case.changes, kind)
    return [key for key in changes if (verdict.merger.rule_of((kind, key), review=False) or "").startswith(rules)]


def _subjects(verdict: NodeVerdict, *rules: str) -> list[str]:
    return [it.subject for it in verdict.findings if it.counts and it.rule in rules]


def _software(verdict: NodeVerdict) -> Entries:
    case = verdict.case
    for name in _subjects(verdict, "residue.package"):
        if name in case.now.packages and case.now.packages[name].status == "installed":
            yield "packages", _any_version(name)
    for port, (_, listener) in case.changes.listeners.items():
        # A port that no service holds is a stray process's.
        served = listener and all(_is_served(verdict, it) for it in listener.processes)
        if listener and served and listener.public and not listener.ephemeral:
            yield "ports", port
    yield from (("repositories", url) for url in _flagged(verdict, "repositories", "provenance.repository"))


def _is_served(verdict: NodeVerdict, process: str) -> bool:
    return any(process in keys for keys in verdict.case.graph.index.processes_of.values())


def _units(verdict: NodeVerdict) -> Entries:
    case = verdict.case
    named = {*_subjects(verdict, "residue.process", "residue.job", "residue.config")}
    for name, (_, unit) in case.changes.services.items():
        is_flagged = unit and not named.isdisjoint((name, name.removesuffix(".service"), unit.definition))
        if unit and is_flagged and not unit.transient:
            yield "jobs" if name.endswith(".timer") else "services", _any_version(name.removesuffix(".service"))
    for path, (_, file) in case.edits.items():
        if file and re.search(r"/systemd/user/[^/]+\.wants/[^/]+$", path) and not case.is_needed("files", path):
            yield "services", _literal(basename(path).removesuffix(".service"))
    for name in _flagged(verdict, "containers", "residue."):
        if name in case.now.containers and case.now.containers[name].restarts:
            yield "services", _literal(name)
    for key in _flagged(verdict, "jobs", "residue."):
        if job := case.now.jobs.get(key):
            own_file = job.file.startswith("/etc/cron.")
            yield "jobs", _general(basename(job.file) if own_file else job.command.split()[0])


def _settings(verdict: NodeVerdict) -> Entries:
    case = verdict.case
    for kind in ("users", "groups"):
        new = (name for name in _flagged(verdict, kind, "residue.account") if name not in getattr(case.before, kind))
        yield from (("accounts", _literal(name)) for name in new)
    for line in _flagged(verdict, "sudo", "exposure.sudo", "residue."):
        if line in case.now.sudo:
            yield from (("sudo", _literal(who)) for who in case.now.sudo[line].who)
    yield from (("sysctls", key) for key in grouped(_flagged(verdict, "sysctls", "residue.")))
    for kind in ("modules", "mounts"):
        yield from ((kind, _literal(key)) for key in _flagged(verdict, kind, "residue."))
    yield from (("firewall", _literal(key.split()[1])) for key in _flagged(verdict, "firewall", "residue."))
    yield from (("network", _literal(key_word(key))) for key in _flagged(verdict, "network", "residue."))
    yield from (("network", key) for key in _flagged(verdict, "system", "residue.") if key == "hostname")
    for key in _flagged(verdict, "authorities", "exposure.trust"):
        yield from (("trust", _literal(path)) for path in case.changes.authorities[key].either.files)


def _paths(verdict: NodeVerdict) -> Entries:
    """Temporary files and copies stay findings."""
    case = verdict.case
    subjects = [it for it in _subjects(verdict, "residue.config", "residue.file") if it in case.edits]
    paths = [it for it in subjects if not (places.is_temporary(it) or case.litter_sign(it))]
    crowded = _crowded(paths)
    for path in paths:
        if case.tree.is_folder(path) and path not in case.baseline.files and case.edits[path].after:
            yield "paths", _general(path) + "/**" * bool(next(iter(case.tree.below(path)), None))
        else:
            yield "paths", f"{_general(parent(path))}/*" if parent(path) in crowded else _general(path)


def _crowded(paths: Iterable[str]) -> set[str]:
    counts = Counter(map(parent, paths))
    return {it for it, count in counts.items() if count > _MOST_OF_A_FOLDER and not places.is_shared_folder(it)}


def _literal(name: str) -> str:
    """A star in a name from a node must not allow everything."""
    return name.replace("*", "?")


def _general(path: str) -> str:
    """With a star for each version, date and random part, unless that would allow all of a shared folder."""
    general = re.sub(r"\*+", "*", _VARYING.sub("*", _literal(path)))
    folder, star, _ = f"{general}/".partition("/*/")
    return _literal(path) if star and places.is_shared_folder(folder or "/") else general


def _any_version(name: str) -> str:
    return _VERSION_IN_NAME.sub(lambda found: re.sub(r"\d", "?", found[0]), _literal(name))
