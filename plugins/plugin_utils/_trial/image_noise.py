"""An image's own noise: learnt in one idle trial, and kept beside the image for the user to read and edit."""

from __future__ import annotations

import os
import secrets
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

import yaml

from .._judge.image_noise import KINDS
from .._judge.proposals import Proposals
from .._judge.verdict import judge
from .._lab.egress import EgressSettings, Mirrors
from .._lab.images import BuiltImage
from .._lab.platforms import PLATFORMS
from .._lab.spec import LabSpec
from .._model.errors import HarnessError, InputError, NodeUnreachableError
from .._model.expect import Expect
from .._model.files import locked, write_atomically
from .._model.run import Phase, RunFolder
from .._model.site import NoiseRule, load_entries
from .._model.trial import Setup, Trial, TrialNode
from .._report.terminal import printable
from .._state.collect import take_snapshot
from .._supervisor.client import LabClient
from .transport import Transport
from .version import collection_version

FILE_NAME = "noise.yml"

_COMMAND_SECONDS = 1800
_CONTAINER_SECONDS, _LONGEST_SECONDS = 15, 300
# So that daily, weekly and monthly timers fall due.
_LEAP = 32 * 86400
_MOST_LISTED = 200
_HEADING = """\
---
# What this image did by itself, in an idle trial with a reboot. Trials on it set these changes aside, unless the agent
# is seen to make them or names them. Remove what you do not want. Delete the file to have it learnt again.
"""

Progress = Callable[[str], None]
Sources = tuple[Mirrors, EgressSettings]


def rules_in(folder: Path | None) -> list[NoiseRule]:
    """Of the image in this folder."""
    if not (folder and (path := folder / FILE_NAME).is_file()):
        return []
    rules = load_entries(NoiseRule, path, folder, FILE_NAME)
    if other := next((rule.kind for rule in rules if rule.kind not in KINDS.values()), None):
        raise InputError(f"{path}: an image's noise has no rules of the kind {other!r}. Put them in aftermath_noise.")
    return rules


def ensure_learnt(image: BuiltImage, spec: LabSpec, node: str, sources: Sources, progress: Progress) -> None:
    """On a node like this one of `spec`, whose template the lab needs anyway. Debian's own noise is built in."""
    path = image.folder / FILE_NAME
    if (image.imported or image.container) and not path.exists():
        with locked(image.folder):
            if not path.exists():
                _learn(image, _alone(spec, node), sources, progress)
    rules_in(image.folder)


def _alone(spec: LabSpec, node: str) -> LabSpec:
    # A container is restarted, since recreating it would forget what the restart does.
    settings = spec.settings if spec.provider == "qemu" else {}
    return spec.model_copy(update={"nodes": {node: spec.nodes[node]}, "settings": settings})


def _learn(image: BuiltImage, spec: LabSpec, sources: Sources, progress: Progress) -> None:
    def report(step: str) -> None:
        progress(f"Image {image.name}: {step}")

    report("watching it idle, to learn its noise")
    ((node, wanted),) = spec.nodes.items()
    # Without a way out, no timer can install an update.
    mirrors, sealed = sources[0], sources[1].model_copy(update={"mode": "none"})
    lab = LabClient.launch(
        spec,
        {wanted.image: image},
        mirrors=mirrors,
        egress=sealed,
        owner=os.getpid(),
        label="image noise",
        progress=progress,
    )
    try:
        with tempfile.TemporaryDirectory(prefix="aftermath-") as scratch:
            _idle_trial(lab, image, node, run := RunFolder(Path(scratch)), spec.provider)
            write_atomically(image.folder / FILE_NAME, describe(run))
        report(f"its noise is in {image.folder / FILE_NAME}")
    except (HarnessError, NodeUnreachableError) as error:  # a trial can do without, and reports its own gaps
        report(f"its noise could not be learnt, and the next trial tries again. {error}")
    finally:
        lab.destroy()


def _idle_trial(lab: LabClient, image: BuiltImage, node: str, run: RunFolder, provider: str) -> None:
    """The reboot lies between the snapshots, as when an agent reboots."""
    shell = Transport(lab, node, _COMMAND_SECONDS)

    def snapshot(phase: Phase) -> None:
        take_snapshot(lambda script: shell.run("/bin/sh", script), run, node, phase, caches=[image.folder])

    setup = Setup(version=collection_version(), started=datetime.now(UTC).isoformat(), provider=provider)
    nodes = {node: TrialNode(expect=Expect())}
    Trial(kind="evaluate", setup=setup, fingerprint_key=secrets.token_hex(32), nodes=nodes).write(run.trial_file)
    snapshot("baseline")
    lab.watch_authors([node], run.path)
    if not lab.reboot([node])[node].returned:
        raise NodeUnreachableError("It did not come back from a reboot.")
    if guest := image.imported:
        shell.run(PLATFORMS[guest.platform].set_clock, b"%d\n" % (time.time() + _LEAP))
    time.sleep(min(guest.boot_timeout / 5, _LONGEST_SECONDS) if guest else _CONTAINER_SECONDS)
    snapshot("after")
    lab.watch_use()
    lab.end_watching(saw_jobs=False)


def describe(run: RunFolder) -> str:
    """The file's text, from an idle run of one node."""
    proposals = Proposals()
    gaps = [gap for gap in judge(run, on_node=lambda it: proposals.learn(it.case)).gaps if gap.node]
    if blind := next((gap for gap in gaps if gap.subject.startswith("snapshot ")), None):
        raise HarnessError(f"The {blind.subject} failed: {blind.reason}")
    remarks = [f"Not observed: {gap.subject}: {gap.reason}" for gap in gaps]
    remarks += (f"Not learnt, since an agent could do the same: {change}" for change in proposals.beyond_rules)
    comments = "".join(f"# {printable(' '.join(remark.split()))}\n" for remark in remarks[:_MOST_LISTED])
    rules = [rule.model_dump(mode="json", exclude_none=True) for rule in proposals.rules()]
    return _HEADING + comments + yaml.safe_dump(rules, sort_keys=False, width=1000)
