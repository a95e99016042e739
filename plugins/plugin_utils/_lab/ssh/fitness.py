"""Whether a machine that is not of our making can stand for a node."""

from __future__ import annotations

import re

from ..._model.errors import NodeUnreachableError
from ..._model.stored import Record
from .. import startup
from ..spec import LabSpec
from .node import SshNode


class Needs(Record):
    reboot: bool = False
    addresses: bool = False
    account: str | None = None


async def objection(node: SshNode, spec: LabSpec, needs: Needs) -> str | None:
    """The end of a sentence that starts with the machine's name."""
    name = node.name
    try:
        boot_id = await node.connect()
    except NodeUnreachableError as error:
        return f"cannot be reached: {error}"
    is_container = (await node.run(startup.IS_CONTAINER)).status == 0
    if boot_id == startup.own_boot_id() and not is_container:
        return "is the controller itself."
    if needs.reboot and is_container:
        return "is a container, which cannot be rebooted."
    if needs.account and (await node.run(f"id {needs.account}")).status:
        return f"has no account {needs.account}."
    held = re.findall(r"[\d.]+", (await node.run("ip -4 -o address || ifconfig")).stdout.decode(errors="replace"))
    lacking = [str(it) for it in spec.nodes[name].networks.values() if needs.addresses and str(it) not in held]
    return f"lacks the address {lacking[0]}, which the task gives {name}." if lacking else None
