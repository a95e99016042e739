"""The boot in which an image lets our key in, is prepared, and settles."""

from __future__ import annotations

import asyncio
import os
import shlex
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from ...._model.errors import HarnessError, InputError, NodeUnreachableError
from ...._model.files import write_atomically
from ...egress import EgressSettings, Mirrors, Proxy
from ...images.built import LOG
from ...images.definition import ImportDefinition, secrets_of
from ...management import PROXY
from .. import kvm
from ..settings import QemuSettings
from . import hardware, login
from .dialogue import converse
from .node import ImportedNode

_CLOUD_INIT_DONE = f"until [ -e /var/lib/cloud/instances/{login.INSTANCE}/boot-finished ]; do sleep 2; done"


async def first_boot(
    definition: ImportDefinition,
    folder: Path,
    installer: Path | None,
    mirrors: Mirrors,
    egress: EgressSettings,
    qemu: QemuSettings,
    report: Callable[[str], None],
) -> None:
    """Change `root.qcow2` in `folder`, and leave the keys and the firmware beside it."""
    guest, keys = definition.guest, login.make_keys(folder)
    seed = None if definition.console else folder / "seed.iso"
    if seed:
        login.write_seed(seed, guest, keys)
    if guest.firmware == "uefi":
        for source, name in zip(hardware.uefi_files(), (hardware.UEFI_CODE, hardware.UEFI_VARIABLES), strict=True):
            shutil.copyfile(source, folder / name)
    shape = hardware.Shape(guest.memory, guest.cpus, await asyncio.to_thread(kvm.choose, qemu))
    with tempfile.TemporaryDirectory(prefix="aftermath-") as name:
        scratch = Path(name)
        node = ImportedNode(definition.name, guest, folder, scratch)
        node.transcript.secrets += [*secrets_of(definition), *login.spellings(keys[0])]
        try:
            async with Proxy(egress, mirrors, node.transcript.requests.append) as proxy:
                await proxy.listen_unix("import", definition.mirrors or mirrors.urls, scratch / "proxy")
                arguments = hardware.first_boot(guest, shape, scratch / "proxy", installer, seed)
                report(f"booting it, to let a key in by {'cloud-init' if seed else 'its console'}")
                await node.machine.launch(
                    shape.hypervisor.binary, arguments, tag="aftermath-import", cwd=folder, scratch=folder
                )
                await node.find_port(pinned=False)
                with node.explaining(f"Importing the image {definition.name} failed"):
                    await _bootstrap(node, definition, keys[0])
                    report("preparing it")
                    await _prepare(node, definition)
                    report("rebooting it, to let it settle")
                    await _settle(node, definition, folder)
        finally:
            await node.close()
    write_atomically(folder / LOG, node.transcript.text(node.console.text()).encode(errors="replace"))
    for leftover in ("seed.iso", "unpacked"):
        (folder / leftover).unlink(missing_ok=True)


async def _bootstrap(node: ImportedNode, definition: ImportDefinition, key: str) -> None:
    await converse(
        node.console,
        definition.console,
        login.placeholders(key),
        timeout=definition.guest.boot_timeout,
        clock=node.machine.own_time,
        check=node.check_machine,
    )
    await node.wait_until_started()
    if not definition.console:
        await node.must("waiting for cloud-init", _CLOUD_INIT_DONE)


async def _prepare(node: ImportedNode, definition: ImportDefinition) -> None:
    await node.must("its preparation", node.platform.prepare)
    secrets = {name: os.environ[name] for name in definition.env}
    exported = {"http_proxy": f"http://{PROXY}", "https_proxy": f"http://{PROXY}", **secrets}
    exports = shlex.join(["export", *(f"{name}={value}" for name, value in exported.items())])
    for script in definition.scripts:
        try:
            await node.must(f"the script of {definition.path}", f"{exports}\nsh -euc {shlex.quote(script)}")
        except HarnessError as error:
            raise InputError(_masked(str(error), secrets)) from None


def _masked(text: str, secrets: dict[str, str]) -> str:
    for name, value in sorted(secrets.items(), key=lambda item: -len(item[1])):
        text = text.replace(value, f"${name}")
    return text


async def _settle(node: ImportedNode, definition: ImportDefinition, folder: Path) -> None:
    # A script may have replaced the host key. The one that is learnt now is pinned.
    await node.boot_id()
    (folder / login.KNOWN_HOSTS).unlink()
    await node.reboot()
    if not await node.takes_only_keys():
        raise InputError(
            f"{definition.path}: the image's SSH server takes passwords, so other users of this machine could log in "
            "to its nodes. Turn them off in 'console' or 'script'."
        )
    await node.begin_power_off()
    deadline = node.machine.own_time() + definition.guest.boot_timeout
    while not (node.machine.powered_off or node.console.alarm == "it is halted"):
        node.check_machine()
        if node.machine.own_time() > deadline:
            raise NodeUnreachableError("It does not power off.")
        await asyncio.sleep(0.2)
    await node.machine.quit()
