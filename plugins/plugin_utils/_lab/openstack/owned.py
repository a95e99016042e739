"""How a lab's resources are named and marked, and found again."""

from __future__ import annotations

from dataclasses import dataclass

from .cloud import Cloud, Json, Service


@dataclass(frozen=True)
class Kind:
    key: str
    service: Service
    path: str


SERVER = Kind("server", "compute", "/servers")
KEYPAIR = Kind("keypair", "compute", "/os-keypairs")
FLOATING_IP = Kind("floatingip", "network", "/floatingips")
ROUTER = Kind("router", "network", "/routers")
PORT = Kind("port", "network", "/ports")
SUBNET = Kind("subnet", "network", "/subnets")
NETWORK = Kind("network", "network", "/networks")
GROUP = Kind("security_group", "network", "/security-groups")
KINDS = {kind.key: kind for kind in (SERVER, FLOATING_IP, ROUTER, PORT, SUBNET, NETWORK, GROUP, KEYPAIR)}
"""In the order of removal."""


class Owned:
    """A resource is the lab's if it is in the project and bears the mark. A name proves nothing, but for a key pair."""

    def __init__(self, cloud: Cloud, lab_id: str) -> None:
        self.cloud = cloud
        self.mark = f"aftermath-{lab_id}"

    def name(self, part: str) -> str:
        return f"{self.mark}-{part}"

    def marking(self, kind: Kind, name: str) -> Json:
        """Neutron takes tags only in a second request, so until then the description is the mark."""
        if kind == KEYPAIR:
            return {"name": name}
        if kind == SERVER:
            return {"name": name, "tags": [self.mark]}
        return (
            {"description": f"{self.mark} {name}"} if kind == FLOATING_IP else {"name": name, "description": self.mark}
        )

    def tagged(self, kind: Kind) -> list[Json]:
        if kind == KEYPAIR:
            return []
        return [it for it in self._listed(kind, tags=self.mark) if self.mark in it.get("tags", ())]

    def named(self, kind: Kind, name: str) -> list[Json]:
        """What a request to create `name` has made, tagged yet or not."""
        if kind == KEYPAIR:
            return [{"id": name}] if self.cloud.get("compute", f"{kind.path}/{name}") else []
        if kind == SERVER:
            return [it for it in self.tagged(kind) if it["name"] == name]
        marking = self.marking(kind, name)
        return [it for it in self._listed(kind, **marking) if marking.items() <= it.items()]

    def all(self, kind: Kind, names: list[str]) -> list[Json]:
        """`names` are those on record."""
        found = self.tagged(kind)
        if kind in (KEYPAIR, FLOATING_IP):
            found += [it for name in names for it in self.named(kind, name)]
        elif kind != SERVER:
            described = self._listed(kind, description=self.mark)
            found += [it for it in described if it.get("description") == self.mark and it["name"] in names]
        return list({it["id"]: it for it in found}.values())

    def _listed(self, kind: Kind, **query: str) -> list[Json]:
        """Callers check each filter again, since Neutron may ignore one that it does not know."""
        path = f"{kind.path}/detail" if kind == SERVER else kind.path
        found = self.cloud.listed(kind.service, path, f"{kind.key}s", **query)
        project = self.cloud.site.project_id
        return [it for it in found if it.get("project_id", it.get("tenant_id")) == project]
