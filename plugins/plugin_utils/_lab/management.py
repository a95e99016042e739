"""The network of `eth0`, on which each node is alone with its egress proxy."""

from __future__ import annotations

from ipaddress import IPv4Interface

from .._model.errors import InputError
from .spec import LabSpec

# From the range that is set aside for benchmarks, which tasks are unlikely to want.
MANAGEMENT = IPv4Interface("198.19.255.15/24")
MANAGEMENT_MAC = "52:54:00:00:00:01"
"""Of every node of an imported image, since cloud-init and VyOS tie their settings to it. No other machine sees it."""
PROXY_HOST, PROXY_PORT = "198.19.255.100", 3128
PROXY = f"{PROXY_HOST}:{PROXY_PORT}"
FORWARDED_PROXY = "127.0.0.1:31280"
"""On a node behind SSH. Not 3128, which a task may want for a proxy of its own."""


def refuse_overlap(spec: LabSpec) -> None:
    for name, network in spec.networks.items():
        if network.overlaps(MANAGEMENT.network):
            raise InputError(f"The network {name} overlaps {MANAGEMENT.network}, by which nodes reach the proxy.")
