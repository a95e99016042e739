"""The end of `baseline`: deciding which of the new snapshots become baselines."""

from __future__ import annotations

import shutil
from collections.abc import Collection
from contextlib import suppress

from ..._model.errors import InputError
from ..._model.run import RunFolder
from ..._model.snapshot import Header, read_header
from ..._report.terminal import printable
from ..molecule.scenario import Scenario
from ..play import Play, TaskResult
from .history import History, Verdicts, copy_snapshots
from .machine import Machine
from .plan import Inspection


def keep_baselines(play: Play, inspection: Inspection) -> TaskResult:
    """If any host must fail, no baseline changes."""
    run, history, scenario = inspection.run, inspection.history, Scenario.current()
    recreated = bool(scenario and not scenario.note())
    failures: dict[str, str] = {}
    taken, seen = [], False
    with history.editing(inspection.fail_on) as verdicts:
        history.release(run)
        hosts = run.read_trial().judged_nodes
        for host in hosts:
            new, old = read_header(run.snapshot_file(host, "baseline")), _present(history.shared, host)
            for gap in new.gaps:
                play.warn(printable(f"Could not observe {gap.subject} on {gap.node}: {gap.reason}"))
            last = verdicts.hosts.get(host)
            if old and not _is_new(new, (last and last.machine) or Machine.of(old), recreated):
                if not _is_as_whole(new, old):
                    play.warn(printable(f"{host} keeps its earlier baseline, which shows more of it."))
                    if recreated:
                        failures[host] = "The instance could not be observed, and its baseline is of an earlier one."
                    continue
                if last and not last.passed and host not in inspection.replace:
                    failures[host] = (
                        f"The last verify of {host} did not pass ({last.outcome}), and a new baseline would hide why: "
                        f"see {history.run(last.run).path}. No baseline was changed. "
                        "Run verify until it passes, or accept the host as it is with aftermath_replace_baseline=true."
                    )
            taken.append(host)
            seen |= new.examined
        if not seen:
            failures = dict.fromkeys(hosts, "No host could be observed well enough, so no baseline was changed.")
        if failures:
            shutil.rmtree(run.path)
            return {"changed": False, "failures": failures}
        _adopt(history, run, taken, verdicts)
    if scenario:
        scenario.remember("verify", history.shared)
    play.show(f"The baseline is in {printable(str(history.shared.path))}.")
    return {"changed": False, "failures": {}}


def _present(shared: RunFolder, host: str) -> Header | None:
    """None: there is nothing to protect, since the baseline is missing, damaged or only a gap."""
    with suppress(InputError):
        header = read_header(shared.snapshot_file(host, "baseline"))
        return header if header.examined else None
    return None


def _is_new(header: Header, earlier: Machine, recreated: bool) -> bool:
    return header.examined and Machine.of(header).is_new(earlier, recreated=recreated)


def _is_as_whole(new: Header, old: Header) -> bool:
    return new.examined and {gap.subject for gap in new.gaps} <= {gap.subject for gap in old.gaps}


def _adopt(history: History, run: RunFolder, hosts: Collection[str], verdicts: Verdicts) -> None:
    own, shared = run.read_trial(), history.shared
    # A verdict on other hosts still stands.
    stands = shared.result_file.exists() and set(shared.read_trial().judged_nodes).isdisjoint(hosts)
    if not stands:
        history.await_verdict(hosts)
    with shared.editing_trial() as trial:
        if not stands:
            trial.setup = own.setup
        for host in hosts:
            trial.nodes[host] = own.nodes[host].model_copy(update={"left_out": stands})
            trial.declared.pop(host, None)
            trial.tasks.pop(host, None)
            trial.tasks[host] = own.task_file
            verdicts.hosts.pop(host, None)
        trial.declared |= {host: expect for host, expect in own.declared.items() if host in hosts}
        copy_snapshots(run, shared, hosts, ["baseline"])
    # The last verdict on an earlier baseline is kept with it.
    verdicts.passed = {name: left for name, left in verdicts.passed.items() if set(left).isdisjoint(hosts)}
