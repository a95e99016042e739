"""Trying removals with the steps of `cleanup.yml`, and storing what came of each."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count

from .._judge.cleanup.model import Step
from .._judge.cleanup.script import Outcome, outcomes, put_back_script, set_aside_script
from .._judge.cleanup.steps import Steps
from .._judge.node import NodeVerdict
from .._judge.verdict import judge
from .._lab.completed import Completed
from .._model.errors import NodeUnreachableError
from .._model.finding import Finding
from .._model.run import RunFolder
from .._model.trial import CheckRun, Removal
from .._supervisor.client import LabClient
from .halving import NoReturnError, SpoiltError, UnsteadyError, halve

MAX_SUSPECTS = 200
_STEP_SECONDS = 900


@dataclass(frozen=True)
class Bench:
    lab: LabClient
    batches: list[list[str]]
    """The nodes, as they are restarted together."""
    check: Callable[[], list[CheckRun]]
    before_next: Callable[[list[str]], None] = lambda _: None
    """Given a batch that is back, while others are still to be restarted."""


@dataclass(eq=False)
class _Suspect:
    finding: Finding
    removal: Removal
    steps: Steps
    is_taken: bool = True
    """False: a step for it was refused or did not last, so the round says nothing of it."""


def try_removals(bench: Bench, run: RunFolder) -> None:
    trial = run.read_trial()
    # Disruptive checks run once, after the reboot, so with only those every round would pass.
    can_tell = any(check.phase == "after" for check in trial.checks) and all(check.held for check in trial.checks)
    if not can_tell or trial.setup.restart == "recreation" or any(node.down for node in trial.nodes.values()):
        return
    found = halve(_suspects(run)[:MAX_SUSPECTS], _Rounds(bench).attempt)
    with run.editing_trial() as trial:
        trial.removal_rounds = found.rounds
        if found.unsteady:
            trial.notes.append(f"Removals proved nothing: the check {found.unsteady} also fails for other reasons.")
        if found.spoilt:
            trial.notes.append(f"Removals were not tried to the end: {found.spoilt}.")
        results = [
            *((it, {"result": "went"}) for it in found.went if it.is_taken),
            *((it, {"result": "needed", "check": check}) for it, check in found.needed),
            *((it, {"result": "undecided"}) for it in found.undecided),
        ]
        for suspect, result in results:
            trial.nodes[suspect.finding.node].removals.append(suspect.removal.model_copy(update=result))


def _suspects(run: RunFolder) -> list[_Suspect]:
    suspects: list[_Suspect] = []

    def collect(verdict: NodeVerdict) -> None:
        if verdict.suspects and not verdict.case.device:
            steps = Steps(verdict.case.baseline, verdict.case.after)
            suspects.extend(_Suspect(*it, steps) for it in verdict.suspects if steps.undoing([it[0]]))

    judge(run, on_node=collect)
    # Those that are findings anyway are the likelier to go, and then share a half.
    return sorted(suspects, key=lambda it: it.finding.review)


class _Rounds:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._numbers = bench, count(1)

    def attempt(self, group: Sequence[_Suspect]) -> str | None:
        batch = f"round-{(number := next(self._numbers))}"
        for node in chain(*self._bench.batches) if number == 1 else ():
            self._run(node, b"")  # one that a disruptive check has left down says nothing of the suspects
        nodes = list(dict.fromkeys(it.finding.node for it in group))
        for node in nodes:
            self._set_aside(node, [it for it in group if it.finding.node == node], batch)
        self._restart()
        failed = self._failing()
        # What fails for lack of a suspect fails again.
        lasting = [check for check in self._failing() if check in failed] if failed and group else failed
        for suspect in () if failed else group:
            suspect.is_taken &= not self._has_returned(suspect)
        for node in nodes if failed else ():
            if any(it.word in ("refused", "failed") for it in self._run(node, put_back_script(batch, "force"))):
                raise SpoiltError(f"not all could be put back on {node}")
        if failed and not lasting:
            raise UnsteadyError(failed[0])
        return next(iter(lasting), None)

    def _failing(self) -> list[str]:
        return [check.id for check in self._bench.check() if not check.held]

    def _set_aside(self, node: str, suspects: list[_Suspect], batch: str) -> None:
        steps = suspects[0].steps.undoing([it.finding for it in suspects])
        done = {
            it.name for it in self._run(node, set_aside_script(steps, batch, "force")) if it.word in ("changed", "ok")
        }
        missed = [step for step in steps if step.name not in done]
        for suspect in suspects:
            own = suspect.steps.undoing([suspect.finding])
            suspect.is_taken = not any(_overlap(one, other) for one in own for other in missed)

    def _has_returned(self, suspect: _Suspect) -> bool:
        """Something that no step undid, such as another unit, may start a stopped unit again."""
        units = [step.subject for step in suspect.steps.undoing([suspect.finding]) if step.kind == "stop"]
        question = shlex.join(["systemctl", "--quiet", "is-active", "--", *units])
        return bool(units) and self._ask(suspect.finding.node, question).status == 0

    def _restart(self) -> None:
        """Every node, since one may have stopped working while another lacked something."""
        for nodes in self._bench.batches:
            if lost := [node for node, it in self._bench.lab.reboot(nodes).items() if not it.returned]:
                raise NoReturnError(f"{lost[0]} did not come back")
            if nodes is not self._bench.batches[-1]:
                self._bench.before_next(nodes)

    def _run(self, node: str, script: bytes) -> list[Outcome]:
        return outcomes(self._ask(node, "sh -s", script).stdout)

    def _ask(self, node: str, command: str, stdin: bytes = b"") -> Completed:
        with suppress(NodeUnreachableError):
            if not (done := self._bench.lab.run(node, command, stdin, _STEP_SECONDS)).timed_out:
                return done
        raise SpoiltError(f"{node} did not answer")


def _overlap(one: Step, other: Step) -> bool:
    """Several findings can share a step: that for their packages, or for their folder."""
    return one.kind == other.kind and (one.kind in ("dpkg", "rpm") or one.subject.startswith(other.subject))
