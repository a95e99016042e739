"""Taking a snapshot: survey the node, list its files, run the probes, read what changed."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .._analysis.private.snapshots import align, hidden_in
from .._model.device import SYSTEMS
from .._model.errors import InputError, NodeUnreachableError
from .._model.finding import Gap
from .._model.knowledge import Knowledge
from .._model.run import PHASES, Phase, RunFolder
from .._model.snapshot import File, Header, Snapshot
from .._model.tree import Tree
from . import agreement, devices, freebsd, settling
from .files import out_of_sight
from .files.listing import list_files
from .files.reader import Reader
from .files.seed import built_digests, load_seed, save_seed
from .files.views import Views, find_views, note_unlinked
from .marks import Marker
from .probe import Look, Probe
from .probes import PROBES
from .session import CouldNotLookError, Session, Shell
from .survey import survey

# What a parser raises on output that it did not foresee.
_MISREAD = (ValueError, LookupError)


def take_snapshot(
    shell: Shell, run: RunFolder, node: str, phase: Phase, *, caches: Sequence[Path] = (), secrets: Iterable[str] = ()
) -> list[Gap]:
    """Store a snapshot of the node, and return what could not be observed.

    `caches` are folders for what the node is a copy of: its image, and then its prepared lab.
    `secrets` are those that the agent's commands gave away.
    """
    trial = run.read_trial()
    earlier = _earlier(run, node, phase)
    # A password that is also part of a file's name is an ordinary word, which the judge needs.
    names = "\n".join(earlier.files if earlier and secrets else ())
    marker = Marker(trial.fingerprint_key, (value for value in secrets if value not in names))
    if earlier:  # entries are carried over from it, and it may be from before private files were masked
        align([earlier], marker.fingerprint)
        marker.hidden = hidden_in(earlier.files.values(), marker.fingerprint)
    deadline = time.monotonic() + settling.PATIENCE
    try:
        while True:
            look = Look(
                Header(node=node),
                marker,
                earlier,
                thorough=phase in ("baseline", "after"),
                in_lab=trial.kind == "evaluate",
                knowledge=Knowledge.of(trial.nodes[node].knowledge),
            )
            snapshot = _observe(Session(shell), look, caches if phase == "baseline" else ())
            starting = earlier and settling.is_starting(phase, snapshot, earlier, trial.nodes[node].expect)
            if not starting or time.monotonic() > deadline:
                break
            time.sleep(settling.PAUSE)
    except (NodeUnreachableError, CouldNotLookError) as error:
        gap = Gap(node=node, subject=f"snapshot {phase}", reason=marker.redact(str(error)))
        silent = isinstance(error, NodeUnreachableError)
        snapshot = Snapshot(Header(node=node, examined=False, answered=not silent, gaps=[gap]))
    snapshot.write(run.snapshot_file(node, phase))
    return snapshot.header.gaps


def _earlier(run: RunFolder, node: str, phase: Phase) -> Snapshot | None:
    for earlier in reversed(PHASES[: PHASES.index(phase)]):
        path = run.snapshot_file(node, earlier)
        if path.exists() and (snapshot := Snapshot.read(path)).saw("files"):
            return snapshot
    return None


def _observe(session: Session, look: Look, caches: Sequence[Path]) -> Snapshot:
    header = look.header
    try:
        found = survey(session)
    except _MISREAD as error:
        raise CouldNotLookError(f"it does not answer like Linux or FreeBSD ({error!r})") from error
    header.machine = {name: look.marker.fingerprint(value) for name, value in found.machine_ids.items()}
    header.boot_id, header.clock, header.clock_offset = found.boot_id, found.clock, found.clock_offset
    header.state.mounts = found.mounts
    header.container = look.earlier.header.container if look.earlier else found.container
    look.utc_offset = found.utc_offset
    known_as = {*session.tools, *(look.earlier.header.systems if look.earlier else ())}
    header.systems = [name for name in (*SYSTEMS, "freebsd") if name in known_as]
    probes = freebsd.PROBES if "freebsd" in header.systems else PROBES
    if not found.root:
        raise CouldNotLookError("the probes did not run as root; use become")
    if look.earlier and not look.in_lab and header.is_of_another_machine(look.earlier.header):
        raise InputError(f"The baseline of {header.node} is from another machine. Take a new one with baseline.")
    if not look.earlier:
        session.run("\n".join(f"{{ {probe.warm_up}; }} >/dev/null 2>&1" for probe in probes if probe.warm_up))

    # A container's files have other inodes than those of a guest from the same image.
    seeds = {it: load_seed(it, look.marker) for it in (it / "container" if header.container else it for it in caches)}
    known = look.earlier.files if look.earlier else {path: it for seed in seeds.values() for path, it in seed.items()}
    unseeded = [cache for cache, seed in seeds.items() if not seed]
    files, views = _list(session, look, known)
    if look.thorough:
        _look_past_the_listing(session, look)
    _ask(session, look, probes)

    _parse(look, (probe for probe in probes if probe.early))
    reader = Reader(session, look.marker, files, known, look.system, views.holds)
    with _gap_on_failure(look, "files"):
        reader.assign_packages((owned for probe in probes if probe.owned for owned in probe.owned(look)), look.tree)
        if not look.earlier:
            reader.read_baseline(built_digests(unseeded[0], files) if unseeded else {})
        elif look.thorough:
            reader.read_changes(look.tree, look.earlier)
        else:
            reader.read_configuration()
    header.blind_to = sorted(reader.blind_to)
    _parse(look, (probe for probe in probes if not probe.early))
    _take_again_if_torn(session, look, [probe for probe in probes if set(probe.kinds) & set(agreement.KINDS)])
    for cache in () if header.gaps else unseeded:
        save_seed(cache, reader.fresh_files(), reader.digests, reader.endings)
    return Snapshot(header, files | views.stale)


def _ask(session: Session, look: Look, probes: Iterable[Probe]) -> None:
    look.probed_at = time.time() + look.header.clock_offset
    look.answers |= session.run("\n".join(p.script if isinstance(p.script, str) else p.script(look) for p in probes))


def _take_again_if_torn(session: Session, look: Look, probes: list[Probe]) -> None:
    header = look.header
    seen: set[str] = set()
    for take in range(1, agreement.MOST_TAKES + 1):
        torn = agreement.disagreements(header.state) - seen
        if not torn or set(header.unseen) & set(agreement.KINDS):
            return
        if take == agreement.MOST_TAKES:
            reason = f"they kept changing while they were listed: {min(torn)}"
            header.gaps.append(Gap(node=header.node, subject="processes", reason=reason))
            return
        seen |= torn
        for kind in agreement.KINDS:
            getattr(header.state, kind).clear()
        _ask(session, look, probes)
        _parse(look, probes)


def _parse(look: Look, probes: Iterable[Probe]) -> None:
    for probe in probes:
        with _gap_on_failure(look, *probe.kinds):
            probe.parse(look, look.header.state)


def _list(session: Session, look: Look, known: dict[str, File]) -> tuple[dict[str, File], Views]:
    header = look.header
    try:
        listing = list_files(session, header.state.mounts, known, look.earlier.header.entered if look.earlier else ())
        views = find_views(listing, header.clock)
        note_unlinked(session, views, listing.files, look.earlier.files if look.earlier else {})
    except _MISREAD as error:
        raise CouldNotLookError(f"its list of files was not understood ({error!r})") from error
    header.state.mounts, header.entered = listing.mounts, sorted(listing.entered)
    header.unlisted, header.second_views = sorted(listing.unlisted), views.second
    header.gaps += [Gap(node=header.node, subject=path, reason=why) for path, why in listing.unlisted.items()]
    files = devices.without_second_views(look.system, listing.files) if look.system else listing.files
    look.tree = Tree(files)
    look.touched = [path for path, file in files.items() if file is not known.get(path)]
    look.touched += known.keys() - files.keys()
    return files, views


def _look_past_the_listing(session: Session, look: Look) -> None:
    header, earlier = look.header, look.earlier
    header.remote_writes = out_of_sight.count_remote_writes(session, header)
    if not earlier:
        return
    header.remote_changes = out_of_sight.remote_changes(session, header, earlier.header)
    reasons = out_of_sight.covered_changes(session, header, look.tree.files, earlier)
    for folder, changed in out_of_sight.not_in_earlier(header, look.tree, earlier):
        header.unlisted.append(folder)
        if changed:
            reasons[folder] = "something in it has changed, and the baseline did not list it"
    header.gaps += [Gap(node=header.node, subject=path, reason=why) for path, why in reasons.items()]


@contextmanager
def _gap_on_failure(look: Look, *kinds: str) -> Iterator[None]:
    try:
        yield
    except (CouldNotLookError, *_MISREAD) as error:
        reason = str(error) if isinstance(error, CouldNotLookError) else f"the answer was not understood ({error!r})"
        look.header.unseen += kinds
        look.header.gaps.append(Gap(node=look.header.node, subject=kinds[0], reason=look.marker.redact(reason[:300])))
