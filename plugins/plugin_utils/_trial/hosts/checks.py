"""Evaluating a task's requirements on hosts that the user owns."""

from __future__ import annotations

import hashlib
from concurrent.futures import ThreadPoolExecutor

from ..._agent.scrub import scrub_checks
from ..._checks.relay import Relay, serve
from ..._checks.runner import run_checks
from ..._model.errors import InputError
from ..._model.trial import CheckPhase, CheckRun
from ..._state.session import Shell
from ..folder import timed
from ..play import TaskResult
from .plan import Inspection


def check_host(shell: Shell, inspection: Inspection, host: str, phase: CheckPhase, forks: int) -> TaskResult:
    """A task with one node is checked on each host. With several, the first node's worker runs the checks for all."""
    task, trial = inspection.load_task(), inspection.run.read_trial()
    file = task.checks_file if task else None
    if not (task and file):
        return {"skipped": True, "msg": "There is no checks.py."}
    alone = len(task.nodes) == 1
    hosts = {node: host if alone else node for node in task.nodes}
    rebooted = any(trial.nodes[name].reboot for name in hosts.values())
    if host not in hosts.values() or (phase == "rebooted" and not rebooted):
        return {"skipped": True, "msg": "There is nothing to check here."}
    if forks < len(hosts):
        raise InputError(f"The task's checks need all its {len(hosts)} hosts at once. Add --forks {len(hosts)}.")
    key = f"{trial.fingerprint_key} {trial.setup.started} {phase}"  # a worker of a killed run may still listen
    addresses = {
        node: "aftermath-" + hashlib.sha256(f"{key} {name}".encode()).hexdigest() for node, name in hosts.items()
    }
    own = next(node for node, name in hosts.items() if name == host)
    if own != next(iter(hosts)):
        serve(addresses[own], shell)
        return {"changed": False}

    def evaluate() -> list[CheckRun]:
        down = [node for node, name in hosts.items() if trial.nodes[name].down]
        # Like a witness, a host that merely does not answer makes a check a gap.
        blameless = [node for node, name in hosts.items() if node not in down or trial.nodes[name].hidden]
        try:
            return run_checks(file, addresses, phase, nodes=hosts, witnesses=blameless, down=down, disruptive=True)
        finally:
            Relay(addresses).dismiss()

    with timed(inspection.run, "checks"), ThreadPoolExecutor(1) as pool:
        pending = pool.submit(evaluate)
        serve(addresses[own], shell)
        runs = pending.result()
    scrub_checks(runs, inspection.run)
    for check in runs:
        check.hosts = list(hosts.values())
        if alone and len(inspection.hosts) > 1:
            check.id, check.text = f"{check.id}[{host}]", f"{check.text} [{host}]"
    with inspection.run.editing_trial() as trial:
        trial.checks = sorted([*trial.checks, *runs], key=lambda check: check.id)
    return {"changed": False}
