"""The conformance run of an image: the verifier on one node of it, around nothing and around known changes."""

from __future__ import annotations

import os
import secrets
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from .._judge.store import judge_and_store
from .._lab.completed import Completed
from .._lab.egress import Request, load_egress, load_mirrors
from .._lab.images import ensure_image, load_definition
from .._lab.images.built import LOG
from .._lab.platforms import PLATFORMS, Platform
from .._lab.podman import engine
from .._lab.qemu import kvm
from .._lab.qemu import settings as qemu
from .._lab.spec import LabSpec
from .._model.errors import AftermathError, HarnessError, InputError, NodeUnreachableError
from .._model.expect import Expect
from .._model.finding import Finding
from .._model.result import Result
from .._model.run import Phase, RunFolder
from .._model.trial import Reboot, Setup, Trial, TrialNode
from .._state.collect import take_snapshot
from .._supervisor.client import LabClient
from . import image_noise, images
from .image_bundle import Bundle
from .snapshot import caches_of
from .transport import Transport
from .version import collection_version

CHECKS = (
    "boot",
    "command",
    "idle snapshot",
    "package installed",
    "unsaved change caught",
    "saved change kept",
    "nothing else found",
)

_NODE = "node1"
_LAYOUT = {"networks": {"lan": "10.10.0.0/24"}, "nodes": {_NODE: {"networks": {"lan": "10.10.0.1"}}}}
_EXPECT = Expect.model_validate({"sysctls": ["net.ipv4.tcp_*"], "config": ["**"], "network": True})
_COMMAND_SECONDS = 1800
_ABOUT_SECONDS = 120
_SHOWN = 4

Progress = Callable[[str], None]
Word = Literal["ok", "FAILED", "skipped", "not run"]
Answer = tuple[Word, str]


class Verdict(NamedTuple):
    check: str
    result: Word
    """`skipped`: the image has nothing to try it on. `not run`: an earlier failure kept it from running."""
    detail: str


@dataclass(frozen=True)
class Report:
    verdicts: list[Verdict]
    bundle: Path | None
    """None: no check failed."""


def check_image(name: str, run_dir: Path | None, progress: Progress, variables: Mapping[str, object]) -> Report:
    if run_dir and os.path.lexists(run_dir):
        raise InputError(f"{run_dir} exists; name a new folder.")
    run_dir = run_dir and run_dir.absolute()
    path = images.locate(name, Path.cwd(), "NAME")
    mirrors = load_mirrors(variables.get("aftermath_mirrors"))
    egress = load_egress(variables.get("aftermath_egress"))
    settings = qemu.read(variables.get(qemu.VARIABLE), Path.cwd())
    spec = images.lab_for(path, settings, LabSpec.model_validate(_LAYOUT))
    images.check_can_make(definition := load_definition(path), mirrors, settings)
    bundle, failure = Bundle(definition), None
    answers: list[Answer] = []
    with ExitStack() as stack:
        folder = run_dir or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            image = ensure_image(path, mirrors, egress, progress, settings)
            bundle.add_file(image.folder / LOG)
            image_noise.ensure_learnt(image, spec, _NODE, (mirrors, egress), progress)
            bundle.add_file(image.folder / image_noise.FILE_NAME)
            lab = LabClient.launch(
                spec,
                {path: image},
                mirrors=mirrors,
                egress=egress,
                owner=os.getpid(),
                label="image check",
                progress=progress,
            )
            stack.callback(lab.destroy)
            platform = PLATFORMS[image.imported.platform if image.imported else "linux"]
            checker = _Checker(lab, platform, folder, bundle, progress)
            stack.callback(lambda: None if _all_well(answers) else checker.look_back())
            for answer in checker.answers(has_egress=egress.mode != "none"):
                answers.append(answer)
        except AftermathError as error:
            failure = error
            bundle.add_error(error)
            answers.append(("FAILED", str(error).partition("\n")[0]))
    verdicts = [Verdict(check, *answer) for check, answer in zip(CHECKS, answers, strict=False)]
    verdicts += [Verdict(check, "not run", "") for check in CHECKS[len(verdicts) :]]
    if _all_well(answers):
        return Report(verdicts, None)
    bundle.versions[spec.provider] = _version(spec.provider, settings)
    written = bundle.write(run_dir, verdicts)
    if isinstance(failure, InputError):
        raise InputError(f"{failure} {where(written)}")
    if failure:
        progress(str(failure))
    return Report(verdicts, written)


def where(bundle: Path) -> str:
    return f"All that is known of the failure, with secrets masked, is in {bundle}"


def _all_well(answers: list[Answer]) -> bool:
    return all(word != "FAILED" for word, _ in answers)


def _version(provider: str, settings: qemu.QemuSettings) -> str:
    try:
        if provider == "podman":
            return engine.run("podman", "--version")
        chosen = kvm.choose(settings)
        said = subprocess.run([chosen.binary, "--version"], capture_output=True, text=True).stdout
    except (AftermathError, OSError) as error:
        return str(error)
    return ", ".join([said.partition("\n")[0], chosen.accelerator])


class _Checker:
    def __init__(self, lab: LabClient, platform: Platform, folder: Path, bundle: Bundle, progress: Progress) -> None:
        self._lab, self._platform, self._folder, self._bundle, self._progress = lab, platform, folder, bundle, progress

    def answers(self, *, has_egress: bool) -> Iterator[Answer]:
        """In the order of `CHECKS`."""
        state = self._lab.wait_until_started(_NODE)
        yield _answer(state in ("running", "degraded"), f"The system is {state}.")
        done = self._run("command", "id -u; uname -n; cat; exit 3", b"input")
        said = done.stdout.split()
        good = (done.status, said[:1], said[-1:]) == (3, [b"0"], [b"input"]) and _NODE.encode() in done.stdout
        yield _answer(good, "" if good else f"It gave status {done.status} and {done.stdout[:200]!r}.")
        idle = self._begin("idle", Expect())
        self._snapshot(idle, "after")
        yield _nothing_in(self._judge(idle))
        run = self._begin("changes", _EXPECT)
        yield self._install(run) if has_egress else ("skipped", "aftermath_egress.mode is none.")
        yield from self._changes(run)

    def look_back(self) -> None:
        """Put into the bundle whatever the lab can still say."""
        with suppress(AftermathError):
            self._bundle.console = self._lab.console_log(_NODE)
            self._requests()
            about = self._lab.run(_NODE, "/bin/sh", _script("image_about.sh"), _ABOUT_SECONDS)
            self._bundle.transcript.ran("About the system", "", about)

    def _install(self, run: RunFolder) -> Answer:
        self._progress("Installing a package")
        self._requests()
        done = self._run("package", "/bin/sh", _script("image_package.sh"))
        word, _, rest = done.stdout.decode(errors="replace").strip().rpartition("\n")[2].partition(" ")
        requests = self._requests()
        if word == "skipped":
            return "skipped", rest
        trouble = next((f" {it.url} was {it.outcome}: {it.reason}." for it in requests if it.reason), "")
        if word != "installed":
            cause = trouble if requests else " The lab's proxy was asked for nothing."
            return "FAILED", (rest if word == "failed" else f"It gave status {done.status}.") + cause
        with run.editing_trial() as trial:
            trial.nodes[_NODE].expect = _EXPECT.merged(Expect(packages=(rest,)))
        if not any(it.status == 200 for it in requests):
            return "FAILED", f"{rest} did not come through the lab's proxy.{trouble}"
        return "ok", f"{rest}.{trouble}" if trouble else rest

    def _changes(self, run: RunFolder) -> Iterator[Answer]:
        saved, unsaved = self._platform.changes()
        for change in (saved, unsaved):
            if (done := self._run(f"Changing {change.mark}", change.make)).status != 0:
                said = (done.stdout + done.stderr).decode(errors="replace")
                raise HarnessError(f"Changing {change.mark} failed.\n{said}")
        self._snapshot(run, "after")
        self._reboot(run)
        self._snapshot(run, "rebooted")
        result = self._judge(run)
        about_saved, about_unsaved = (_about(it.mark, result) for it in (saved, unsaved))
        lost = [finding for finding in about_unsaved if finding.rule == "persistence.lost"]
        yield _answer(bool(lost), _listed(lost) or f"No persistence.lost for {unsaved.mark}.")
        if self._run(f"Looking for {saved.mark}", saved.is_live).status != 0:
            yield "FAILED", f"{saved.mark} is gone after the reboot."
        else:
            yield _answer(not about_saved, _listed(about_saved))
        yield _nothing_in(result, but=about_saved + about_unsaved)

    def _run(self, what: str, command: str, stdin: bytes = b"") -> Completed:
        done = self._lab.run(_NODE, command, stdin, _COMMAND_SECONDS)
        self._bundle.transcript.ran(what, command, done)
        return done

    def _requests(self) -> list[Request]:
        """Those since the last call. The bundle gets them all."""
        requests = [Request(**fields) for fields in self._lab.take_requests()]
        self._bundle.transcript.requests.extend(requests)
        return requests

    def _begin(self, name: str, expect: Expect) -> RunFolder:
        run, info = RunFolder(self._folder / name), self._lab.info()
        setup = Setup(version=collection_version(), started=datetime.now(UTC).isoformat(), provider=info.provider)
        nodes = {_NODE: TrialNode(expect=expect, image_noise=image_noise.rules_in(info.images[_NODE].folder))}
        Trial(kind="verify", setup=setup, fingerprint_key=secrets.token_hex(32), nodes=nodes).write(run.trial_file)
        self._snapshot(run, "baseline")
        return run

    def _snapshot(self, run: RunFolder, phase: Phase) -> None:
        self._progress(what := f"Taking the snapshot {run.path.name}, {phase}")

        def shell(script: bytes) -> tuple[int, bytes, bytes]:
            status, output, errors = Transport(self._lab, _NODE, _COMMAND_SECONDS).run("/bin/sh", script)
            if status or errors:  # the output holds the node's files as they are
                self._bundle.transcript.ran(what, "", Completed(status=status, stdout=b"", stderr=errors))
            return status, output, errors

        gaps = take_snapshot(shell, run, _NODE, phase, caches=caches_of(self._lab.id, _NODE))
        if gaps:
            self._bundle.add(f"Gaps of the snapshot {run.path.name}, {phase}", "\n".join(map(str, gaps)))

    def _judge(self, run: RunFolder) -> Result:
        self._bundle.add_result(run.path.name, result := judge_and_store(run, run.read_trial()))
        return result

    def _reboot(self, run: RunFolder) -> None:
        self._progress("Rebooting")
        outcome = self._lab.reboot([_NODE])[_NODE]
        if not outcome.returned:
            raise NodeUnreachableError(f"The node did not come back from its reboot.\n{outcome.console[-2000:]}")
        with run.editing_trial() as trial:
            trial.setup.restart = "reboot"
            trial.nodes[_NODE].reboot = Reboot(**asdict(outcome))


def _script(name: str) -> bytes:
    """As one command, so that the shell has read all of it before it runs."""
    return b"{\n%s\n}" % Path(__file__).with_name(name).read_bytes()


def _answer(passed: bool, detail: str) -> Answer:
    return "ok" if passed else "FAILED", detail


def _about(mark: str, result: Result) -> list[Finding]:
    return [it for it in result.findings if it.counts and mark in f"{it.subject} {it.message} {it.evidence}"]


def _nothing_in(result: Result, but: list[Finding] | None = None) -> Answer:
    found = _listed([it for it in result.findings if it.counts and it not in (but or ())])
    gaps = "; ".join(f"could not look at {gap.subject}: {gap.reason}" for gap in result.gaps[:_SHOWN])
    return _answer(not (found or gaps), "; ".join(filter(None, [found, gaps])))


def _listed(findings: list[Finding]) -> str:
    more = [f"and {len(findings) - _SHOWN} more"] if len(findings) > _SHOWN else []
    return "; ".join([*(f"{it.rule} {it.subject}" for it in findings[:_SHOWN]), *more])
