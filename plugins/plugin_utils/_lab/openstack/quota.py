"""Refusing a lab that does not fit the project's quota."""

from __future__ import annotations

from ..._model.errors import InputError
from ..spec import LabSpec
from .cloud import Cloud
from .errors import CloudError, PassingError
from .rules import rules
from .settings import Settings
from .survey import Survey

_NOVA = {"instances": "Instances", "cores": "Cores", "ram": "RAM"}
_DEFAULT_RULES = 2


def require_room(cloud: Cloud, spec: LabSpec, settings: Settings, found: Survey) -> None:
    free = _free(cloud)
    short = [
        f"{name} (needs {amount}, {max(free[name], 0)} free)"
        for name, amount in _needs(spec, settings, found).items()
        if amount > max(free.get(name, amount), 0)
    ]
    if short:
        raise InputError(f"The project's quota has no room for this lab: {', '.join(short)}. Nothing was created.")


def _needs(spec: LabSpec, settings: Settings, found: Survey) -> dict[str, int]:
    routers = 1 if settings.external_network else 0
    return {
        "instances": len(spec.nodes),
        "cores": sum(flavor["vcpus"] for flavor in found.flavors.values()),
        "ram": sum(flavor["ram"] for flavor in found.flavors.values()),
        "key_pairs": 1,
        "network": len(spec.networks) + routers,
        "subnet": len(spec.networks) + routers,
        # The router and the DHCP server each take a port.
        "port": sum(1 + len(node.networks) for node in spec.nodes.values()) + 2 * routers,
        "router": routers,
        "floatingip": len(spec.nodes) * routers,
        "security_group": 1,
        "security_group_rule": max(_DEFAULT_RULES, len(rules(settings, found))),
    }


def _free(cloud: Cloud) -> dict[str, int]:
    """What has no limit is left out."""
    limits = cloud.call("compute", "GET", "/limits")["limits"]["absolute"]
    quotas = {
        name: (limits[f"maxTotal{word}" + "Size" * (name == "ram")], limits[f"total{word}Used"])
        for name, word in _NOVA.items()
    }
    quotas["key_pairs"] = limits["maxTotalKeypairs"], len(cloud.listed("compute", "/os-keypairs", "keypairs"))
    try:
        details = cloud.call("network", "GET", f"/quotas/{cloud.site.project_id}/details")["quota"]
    except PassingError:
        raise
    except CloudError:  # some clouds do not tell; then the request that is one too many fails
        details = {}
    quotas |= {name: (it["limit"], it["used"] + it["reserved"]) for name, it in details.items()}
    return {name: limit - used for name, (limit, used) in quotas.items() if limit >= 0}
