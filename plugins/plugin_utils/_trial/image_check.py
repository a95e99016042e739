"""The conformance run of an image: the verifier on one node of it, around nothing and around two known changes."""

from __future__ import annotations

import os
import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from .._judge.store import judge_and_store
from .._lab.images import ensure_image
from .._lab.platforms import PLATFORMS, Platform
from .._lab.spec import LabSpec
from .._model.errors import HarnessError, InputError, NodeUnreachableError
from .._model.expect import Expect
from .._model.finding import Finding
from .._model.result import Result
from .._model.run import Phase, RunFolder
from .._model.trial import Reboot, Setup, Trial, TrialNode
from .._state.collect import take_snapshot
from .._supervisor.client import LabClient
from . import images
from .transport import Transport
from .version import collection_version

CHECKS = ("boot", "command", "idle snapshot", "unsaved change caught", "saved change kept", "nothing else found")

_NODE = "node1"
_LAYOUT = {"networks": {"lan": "10.10.0.0/24"}, "nodes": {_NODE: {"networks": {"lan": "10.10.0.1"}}}}
_EXPECT = {"sysctls": ["net.ipv4.tcp_*"], "config": ["**"], "network": True}
_COMMAND_SECONDS = 1800
_SHOWN = 4

Progress = Callable[[str], None]
Answer = tuple[bool, str]


class Verdict(NamedTuple):
    check: str
    passed: bool | None
    """None: an earlier failure kept it from running."""
    detail: str


def check_image(name: str, run_dir: Path | None, progress: Progress) -> list[Verdict]:
    if run_dir and os.path.lexists(run_dir):
        raise InputError(f"{run_dir} exists; name a new folder.")
    spec = LabSpec.model_validate(_LAYOUT)
    spec.nodes[_NODE].image = path = images.locate(name, Path.cwd(), "NAME")
    images.fit(spec)
    answers: list[Answer] = []
    with ExitStack() as stack:
        folder = run_dir.absolute() if run_dir else Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            image = ensure_image(path, progress=progress)
            lab = LabClient.launch(spec, {path: image}, owner=os.getpid(), label="image check", progress=progress)
            stack.callback(lab.destroy)
            platform = PLATFORMS[image.imported.platform if image.imported else "linux"]
            for answer in _Checker(lab, platform, folder, progress).answers():
                answers.append(answer)
        except (HarnessError, NodeUnreachableError) as error:
            progress(str(error))
            answers.append((False, str(error).partition("\n")[0]))
    ran = [Verdict(check, *answer) for check, answer in zip(CHECKS, answers, strict=False)]
    return ran + [Verdict(check, None, "") for check in CHECKS[len(ran) :]]


class _Checker:
    def __init__(self, lab: LabClient, platform: Platform, folder: Path, progress: Progress) -> None:
        self._lab, self._platform, self._folder, self._progress = lab, platform, folder, progress
        self._node = Transport(lab, _NODE, _COMMAND_SECONDS)

    def answers(self) -> Iterator[Answer]:
        """In the order of `CHECKS`."""
        state = self._lab.wait_until_started(_NODE)
        yield state in ("running", "degraded"), f"The system is {state}."
        status, said, _ = self._node.run("id -u; hostname; cat; exit 3", b"input")
        good = (status, said.split()[:1], said.split()[-1:]) == (3, [b"0"], [b"input"]) and _NODE.encode() in said
        yield good, "" if good else f"It gave status {status} and {said[:200]!r}."
        idle = self._begin("idle")
        self._snapshot(idle, "after")
        yield _nothing_in(judge_and_store(idle, idle.read_trial()))
        yield from self._changes()

    def _changes(self) -> Iterator[Answer]:
        run, (saved, unsaved) = self._begin("changes"), self._platform.changes()
        for change in (saved, unsaved):
            status, said, complaint = self._node.run(change.make)
            if status:
                raise HarnessError(f"Changing {change.mark} failed.\n{(said + complaint).decode(errors='replace')}")
        self._snapshot(run, "after")
        self._reboot(run)
        self._snapshot(run, "rebooted")
        result = judge_and_store(run, run.read_trial())
        about_saved, about_unsaved = (_about(it.mark, result) for it in (saved, unsaved))
        lost = [finding for finding in about_unsaved if finding.rule == "persistence.lost"]
        yield bool(lost), _listed(lost) or f"No persistence.lost for {unsaved.mark}."
        if self._node.run(saved.is_live)[0]:
            yield False, f"{saved.mark} is gone after the reboot."
        else:
            yield not about_saved, _listed(about_saved)
        yield _nothing_in(result, but=about_saved + about_unsaved)

    def _begin(self, name: str) -> RunFolder:
        run = RunFolder(self._folder / name)
        setup = Setup(version=collection_version(), started=datetime.now(UTC).isoformat(), provider="qemu")
        nodes = {_NODE: TrialNode(expect=Expect.model_validate(_EXPECT if name == "changes" else {}))}
        Trial(kind="verify", setup=setup, fingerprint_key=secrets.token_hex(32), nodes=nodes).write(run.trial_file)
        self._snapshot(run, "baseline")
        return run

    def _snapshot(self, run: RunFolder, phase: Phase) -> None:
        self._progress(f"Taking the snapshot {run.path.name}, {phase}")
        cache = self._lab.info().images[_NODE].folder
        take_snapshot(lambda script: self._node.run("/bin/sh", script), run, _NODE, phase, cache=cache)

    def _reboot(self, run: RunFolder) -> None:
        self._progress("Rebooting")
        outcome = self._lab.reboot([_NODE])[_NODE]
        if not outcome.returned:
            raise NodeUnreachableError(f"The node did not come back from its reboot.\n{outcome.console[-2000:]}")
        with run.editing_trial() as trial:
            trial.setup.restart = "reboot"
            trial.nodes[_NODE].reboot = Reboot(**asdict(outcome))


def _about(mark: str, result: Result) -> list[Finding]:
    return [it for it in result.findings if it.counts and mark in f"{it.subject} {it.message} {it.evidence}"]


def _nothing_in(result: Result, but: list[Finding] | None = None) -> Answer:
    found = _listed([it for it in result.findings if it.counts and it not in (but or ())])
    gaps = "; ".join(f"could not look at {gap.subject}: {gap.reason}" for gap in result.gaps[:_SHOWN])
    return not (found or gaps), "; ".join(filter(None, [found, gaps]))


def _listed(findings: list[Finding]) -> str:
    more = [f"and {len(findings) - _SHOWN} more"] if len(findings) > _SHOWN else []
    return "; ".join([*(f"{it.rule} {it.subject}" for it in findings[:_SHOWN]), *more])
