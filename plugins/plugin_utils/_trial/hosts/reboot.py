"""Rebooting a host that the user owns, through its own connection."""

from __future__ import annotations

import asyncio
import shlex
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from ..._lab import startup
from ..._lab.platforms import PLATFORMS, Platform
from ..._lab.provider import load_provider
from ..._lab.quiet import Quiet
from ..._lab.ssh import SshTarget, Way, has_new_key, refuse_new_key
from ..._model.errors import HarnessError, NodeHiddenError, NodeUnreachableError
from ..._model.finding import Gap
from ..._model.run import RunFolder
from ..._model.snapshot import Header, read_header
from ..._model.trial import Reboot, Trial
from ..._state.session import Shell
from ..._state.settling import await_ports
from ..._supervisor.client import LabClient
from .. import kept
from ..folder import timed
from ..play import TaskResult
from ..reboot import note_reboot
from .plan import Inspection

_PAUSE = 3


def reboot_host(
    shell: Shell,
    reconnect: Callable[[], None],
    inspection: Inspection,
    host: str,
    timeout: int,
    *,
    check_mode: bool,
    lab_node: tuple[str, str] | None = None,
    way: Way | None = None,
) -> TaskResult:
    """The playbook calls this for one host at a time.

    `lab_node` is its lab and its name there, if it is ours. `way` is given for a host that is reached with OpenSSH.
    """
    run = inspection.run
    trial = run.read_trial()
    if trial.nodes[host].witness:
        return {"skipped": True, "msg": "A witness stays up."}
    before = read_header(run.snapshot_file(host, "after"))
    lab = kept.find(lab_node[0]) if lab_node and before.container else None
    if lab and lab_node and before.examined and not check_mode:
        return _restart(shell, run, before, lab, lab_node[1])
    if trial.setup.machines == "container" and not lab:  # the result says so itself; among other hosts, a gap does
        return {"changed": False, "returned": False}
    reason = "--check is on" if check_mode else _reason_to_spare(shell, trial, before)
    if reason:
        with run.editing_trial() as trial:
            trial.gaps.append(Gap(node=host, subject="reboot", reason=f"it was not rebooted, since {reason}"))
        return {"changed": False, "returned": False}
    device = next((platform for name, platform in PLATFORMS.items() if name in before.systems), None)
    platform = device or PLATFORMS["linux"]
    await_start = partial(_await_start, shell, reconnect, platform, before.boot_id)
    started = time.monotonic()
    boot_id, has_started, doubt = None, False, None
    missing: list[str] = []
    with timed(run, "reboot"):
        with suppress(NodeUnreachableError):
            shell(startup.detached(platform.reboot).encode())
        try:
            boot_id, has_started, said = await_start(started + timeout)
            if way and not boot_id:
                asyncio.run(way.require_working(host, said))
                # The way may only just have come back, so the host gets one more try.
                boot_id, has_started, said = await_start(0)
            refuse_new_key(host, said)
            if boot_id not in (None, before.boot_id):
                missing = await_ports(shell, before)
            if device and has_started:
                _await_quiet(shell, device, time.monotonic() + timeout / 2)
        except NodeHiddenError as error:
            doubt = str(error)
        except HarnessError as error:
            with run.editing_trial() as trial:  # not raised: the other hosts keep their verdicts
                trial.nodes[host].fault = doubt = str(error)
    seconds = time.monotonic() - started
    returned = boot_id not in (None, before.boot_id)
    done = Reboot(returned=returned, seconds=round(seconds, 3), started=has_started, doubt=doubt)
    if not lab_node:  # an outage in a lab harms nobody
        done.missing_ports = tuple(missing)
    if returned and not has_started:
        with suppress(NodeUnreachableError):
            done.stuck = tuple(startup.stuck_units(shell(startup.JOBS.encode())[1]))
    with run.editing_trial() as trial:
        if boot_id == before.boot_id:
            trial.faults.append(f"{host} was told to reboot, and had not gone down after {timeout} s.")
        else:
            trial.setup.restart = "reboot"
            note_reboot(trial, host, done)
    return {"changed": True, "returned": returned}


def way_of(option: Callable[[str], Any]) -> Way:
    """`option` is the `get_option` of Ansible's ssh connection."""
    lines = (option(key) or "" for key in ("ssh_args", "ssh_common_args", "ssh_extra_args"))
    words = [word for line in lines for word in shlex.split(line)]
    words += [f"{flag}{option(key)}" for flag, key in (("-p", "port"), ("-l", "remote_user")) if option(key)]
    return Way(SshTarget(host=str(option("host")), options=words, program=str(option("ssh_executable"))))


def _restart(shell: Shell, run: RunFolder, before: Header, lab: kept.KeptLab, node: str) -> TaskResult:
    """A container of our own lab is restarted as in a trial."""
    with timed(run, "reboot"):
        done = LabClient(lab.id).reboot([node])[node]
        if done.returned:
            await_ports(shell, before)
    with run.editing_trial() as trial:
        trial.setup.restart = load_provider(lab.spec.provider).restart(lab.spec)
        note_reboot(trial, before.node, Reboot(**asdict(done)))
    return {"changed": True, "returned": done.returned}


def _reason_to_spare(shell: Shell, trial: Trial, before: Header) -> str | None:
    if before.container:
        return "it is a container"
    if down := [name for name, node in trial.nodes.items() if node.down]:
        return f"{down[0]} {'was not seen to' if trial.nodes[down[0]].hidden else 'did not'} come back"
    for name, node in trial.nodes.items():
        if node.reboot and node.reboot.missing_ports:
            return f"{name} came back without {', '.join(node.reboot.missing_ports)}"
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
    shell: Shell, reconnect: Callable[[], None], platform: Platform, old_boot_id: str, deadline: float
) -> tuple[str | None, bool, str]:
    """The boot id, whether the host had started anew before the time was up, and without a boot id, why not."""
    progress = f'echo "boot=$({startup.BOOT_ID})"\n{platform.state}'.encode()
    while True:
        time.sleep(_PAUSE)
        try:
            reconnect()
            words = shell(progress)[1].decode(errors="replace").split()
            said = ""
        except NodeUnreachableError as error:
            words, said = [], " ".join(str(error).split())[-400:]
        boot_id = next((word.removeprefix("boot=") for word in words if word.startswith("boot=")), None) or None
        has_started = boot_id not in (None, old_boot_id) and not set(startup.STARTED).isdisjoint(words)
        if has_started or has_new_key(said) or time.monotonic() > deadline:
            return boot_id, has_started, said


def _await_quiet(shell: Shell, device: Platform, deadline: float) -> None:
    """If the device stops answering meanwhile, the snapshot will say so."""
    quiet = Quiet(device.quiet_seconds, deadline)
    with suppress(NodeUnreachableError):
        while not quiet.is_reached(shell(device.activity.encode())[1].decode(errors="replace"), time.monotonic()):
            time.sleep(_PAUSE)
