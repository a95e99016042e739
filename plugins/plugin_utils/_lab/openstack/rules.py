"""The rules of a lab's security group."""

from __future__ import annotations

from .cloud import Json
from .settings import Settings
from .survey import Survey

_SSH = {"direction": "ingress", "protocol": "tcp", "port_range_min": 22, "port_range_max": 22}
_DHCP = {"direction": "egress", "protocol": "udp", "port_range_min": 67, "port_range_max": 67}


def rules(settings: Settings, found: Survey) -> list[Json]:
    """OVN drops DHCP unless a rule lets it out: the first request is a broadcast, and renewals go to the subnet."""
    return [
        *({**_SSH, "remote_ip_prefix": str(source)} for source in settings.controller),
        *({**_DHCP, "remote_ip_prefix": target} for target in ("255.255.255.255/32", *found.ranges)),
        *({"direction": "egress", "remote_ip_prefix": str(target)} for target in settings.reachable),
    ]
