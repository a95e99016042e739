"""Starting a node from the template of an imported image, and making it a machine of its own."""

from __future__ import annotations

import os
import secrets
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from ...._model.errors import present
from ...egress.mirrors import Mirror
from ...identity import identity_files
from ...management import PROXY
from ...platforms import Nic, Wiring
from ...provider import LabContext
from ...spec import LabSpec
from .. import unfit
from ..switch import Switch
from . import hardware, timers
from .hardware import Shape
from .node import ImportedNode

# What is written to the device counts only from the kernel's next reseeding, which the ioctl brings forward.
_RESEED = """echo {} >/dev/urandom
perl -e 'open my $f, "+<", "/dev/urandom"; exit !ioctl $f, 0x5207, 0' 2>/dev/null ||
    python3 -c 'import fcntl; fcntl.ioctl(open("/dev/urandom", "w"), 0x5207)' 2>/dev/null || :
"""


class Clone:
    def __init__(self, spec: LabSpec, name: str, context: LabContext, shape: Shape, template: Path) -> None:
        image = context.images[spec.nodes[name].image]
        self._guest, self._context, self._shape, self._template = present(image.imported), context, shape, template
        self._wiring = _wiring(spec, name, shape, image.mirrors)
        self.node = ImportedNode(name, self._guest, image.folder, context.folder)

    async def start(self, switches: Mapping[str, Switch], tag: str) -> None:
        node, nics = self.node, self._wiring.nics
        proxy, scratch = self._context.proxies.get(node.name), self._context.folder.absolute()
        arguments = hardware.arguments(self._guest, self._shape, [nic.mac for nic in nics], proxy)
        with unfit.loading(self._template), ExitStack() as stack:
            ports = [stack.enter_context(await switches[nic.network].add_port()) for nic in nics]
            for number, port in enumerate(ports, 1):
                arguments += ["-netdev", f"socket,id=eth{number},fd={port.fileno()}"]
            await node.machine.launch(
                self._shape.hypervisor.binary, arguments, tag=tag, cwd=self._template, scratch=scratch, sockets=ports
            )
        with unfit.loading(self._template):
            await node.machine.migrate("migrate-incoming", "exec:cat state")
            await node.machine.execute("cont")
        await node.find_port()
        with node.explaining(f"The new node {node.name} failed"):
            await node.take_as_started()
            await node.must("stopping its timers", timers.HOLD)
            await node.set_clock()
            identity = timers.RELEASE + _RESEED.format(secrets.token_hex(64)) + node.platform.identity(self._wiring)
            await node.must("giving it its identity", identity)
            if node.platform.boots_into_identity:
                await node.reboot()


def _wiring(spec: LabSpec, name: str, shape: Shape, mirrors: list[str]) -> Wiring:
    machine_id, prefix = uuid.uuid4().hex, b"\x02" + os.urandom(4)
    files = identity_files(spec, name, machine_id, mirrors)
    nics = [
        Nic(network, (prefix + bytes([place + 1])).hex(":"), address, shape.template_macs[place])
        for place, (network, address) in enumerate(spec.interfaces(name).items())
    ]
    return Wiring(
        name=name,
        machine_id=machine_id,
        nics=nics,
        peers={peer: str(address) for peer, address in spec.hosts_seen_by(name).items()},
        hosts=files["/etc/hosts"].decode(),
        proxy=f"http://{PROXY}",
        apt_proxy=files["/etc/apt/apt.conf.d/80aftermath-proxy"].decode(),
        mirrors=[Mirror.model_validate(it).url for it in mirrors],
    )
