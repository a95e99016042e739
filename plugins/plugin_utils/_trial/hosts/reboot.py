"""Rebooting a host that the user owns, through its own connection."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict

from ..._lab import startup
from ..._lab.provider import load_provider
from ..._model.errors import NodeUnreachableError
from ..._model.finding import Gap
from ..._model.run import RunFolder
from ..._model.snapshot import Header, read_header
from ..._model.trial import Reboot, Trial
from ..._state.session import Shell
from ..._supervisor.client import LabClient
from .. import kept
from ..folder import timed
from ..play import TaskResult
from .plan import Inspection

_PAUSE = 3
_PROGRESS = f'echo "boot=$({startup.BOOT_ID})"{startup.STATE}'.encode()


def reboot_host(
    shell: Shell,
    reconnect: Callable[[], None],
    inspection: Inspection,
    host: str,
    timeout: int,
    *,
    check_mode: bool,
    lab_node: tuple[str, str] | None = None,
) -> TaskResult:
    """The playbook calls this for one host at a time. `lab_node` is its lab and its name there, if it is ours."""
    run = inspection.run
    before = read_header(run.snapshot_file(host, "after"))
    trial = run.read_trial()
    lab = kept.find(lab_node[0]) if lab_node and before.container else None
    if lab and lab_node and before.examined and not check_mode:
        return _restart(run, host, lab, lab_node[1])
    if trial.setup.machines == "container" and not lab:  # the result says so itself; among other hosts, a gap does
        return {"changed": False, "returned": False}
    reason = "--check is on" if check_mode else _reason_to_spare(shell, trial, before)
    if reason:
        with run.editing_trial() as trial:
            trial.gaps.append(Gap(node=host, subject="reboot", reason=f"it was not rebooted, since {reason}"))
        return {"changed": False, "returned": False}
    started = time.monotonic()
    with timed(run, "reboot"):
        with suppress(NodeUnreachableError):
            shell(startup.REBOOT.encode())
        boot_id, has_started = _await_start(shell, reconnect, before.boot_id, started + timeout)
    seconds = time.monotonic() - started
    returned = boot_id not in (None, before.boot_id)
    done = Reboot(returned=returned, seconds=round(seconds, 3), started=has_started)
    if returned and not has_started:
        with suppress(NodeUnreachableError):
            done.stuck = tuple(startup.stuck_units(shell(startup.JOBS.encode())[1]))
    with run.editing_trial() as trial:
        if boot_id == before.boot_id:
            trial.faults.append(f"{host} was told to reboot, and had not gone down after {timeout} s.")
        else:
            trial.setup.restart = "reboot"
            trial.nodes[host].reboot = done
    return {"changed": True, "returned": returned}


def _restart(run: RunFolder, host: str, lab: kept.KeptLab, node: str) -> TaskResult:
    """A container of our own lab is restarted as in a trial."""
    with timed(run, "reboot"):
        done = LabClient(lab.id).reboot([node])[node]
    with run.editing_trial() as trial:
        trial.setup.restart = load_provider(lab.spec.provider).restart(lab.spec)
        trial.nodes[host].reboot = Reboot(**asdict(done))
    return {"changed": True, "returned": done.returned}


def _reason_to_spare(shell: Shell, trial: Trial, before: Header) -> str | None:
    if before.container:
        return "it is a container"
    if down := [name for name, node in trial.nodes.items() if node.down]:
        return f"{down[0]} did not come back"
    if trial.faults:
        return "an earlier reboot failed"
    if not (before.examined and before.boot_id):
        return "it could not be examined"
    if before.boot_id == startup.own_boot_id():
        return "it shares the controller's kernel"
    try:
        return "it is a container" if shell(startup.IS_CONTAINER.encode())[0] == 0 else None
    except NodeUnreachableError:
        return "it stopped answering"


def _await_start(
    shell: Shell, reconnect: Callable[[], None], old_boot_id: str, deadline: float
) -> tuple[str | None, bool]:
    """The boot id, or None if the host does not answer, and whether it had started anew before the time was up."""
    while True:
        time.sleep(_PAUSE)
        try:
            reconnect()
            words = shell(_PROGRESS)[1].decode(errors="replace").split()
        except NodeUnreachableError:
            words = []
        boot_id = next((word.removeprefix("boot=") for word in words if word.startswith("boot=")), None) or None
        has_started = boot_id not in (None, old_boot_id) and not set(startup.STARTED).isdisjoint(words)
        if has_started or time.monotonic() > deadline:
            return boot_id, has_started
