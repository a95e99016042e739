"""Finding the images, flavours and network that a lab asks for, before anything is created."""

from __future__ import annotations

import math
from dataclasses import dataclass
from ipaddress import IPv4Network
from urllib.parse import quote

from ..._model.errors import InputError
from ..._model.userfile import unknown
from ..spec import LabSpec, NodeSpec
from .cloud import Cloud, Json
from .settings import VARIABLE, Settings

_LEAST_VOLUME_GIB = 8
"""As the disk of a built image. A vendor's image alone leaves no room for packages."""


@dataclass(frozen=True)
class Survey:
    network: Json
    """The external one, or the one that nodes join."""
    images: dict[str, Json]
    flavors: dict[str, Json]
    """Both by node."""
    ranges: list[str]
    """The IPv4 subnets that a node's first port may be on."""


def survey(cloud: Cloud, spec: LabSpec, settings: Settings) -> Survey:
    unaddressed = [name for name, node in spec.nodes.items() if None in node.networks.values()]
    if unaddressed and not cloud.get("network", "/extensions/ip_allocation"):
        raise InputError(
            f"The task gives {unaddressed[0]} an interface without an address. "
            "Nova takes such a port only where Neutron has the extension ip_allocation, which this cloud lacks."
        )
    names = dict.fromkeys(node.image for node in spec.nodes.values())
    images = {name: _image(cloud, name, settings.images[name].glance) for name in names}
    offered = cloud.listed("compute", "/flavors/detail", "flavors")
    flavors = {}
    for name, node in spec.nodes.items():
        mapped = settings.images[node.image].flavor
        where = f"images.{node.image}.flavor" if mapped else "flavors"
        allowed = [_one("flavor", it, offered, where) for it in ([mapped] if mapped else settings.flavors)]
        flavors[name] = smallest_flavor(name, node, images[node.image], allowed or offered, volumes=cloud.has_volumes)
    network, ranges = _network(cloud, spec, settings)
    return Survey(network, {name: images[it.image] for name, it in spec.nodes.items()}, flavors, ranges)


def smallest_flavor(name: str, node: NodeSpec, image: Json, flavors: list[Json], *, volumes: bool) -> Json:
    """A flavour without a disk boots from a volume, and is taken only if no other fits."""
    ram = max(node.memory, image.get("min_ram") or 0)
    disk = _disk_for(image)
    strong = [it for it in flavors if it["ram"] >= ram and it["vcpus"] >= node.cpus]
    diskless = [it for it in strong if not it["disk"]]
    fitting = [it for it in strong if it["disk"] >= disk] or (diskless if volumes else [])
    if not fitting:
        raise InputError(
            f"{name} needs {ram} MiB of memory, {node.cpus} CPUs and a disk of {disk} GiB. "
            f"None of these flavors has that: {', '.join(it['name'] for it in flavors[:20])}."
            + " One without a disk boots from a volume, and this cloud has no volume service."
            * bool(diskless)
        )
    return min(fitting, key=lambda it: (it["ram"], it["vcpus"], it["disk"], it["name"]))


def root_disk(image: Json, flavor: Json) -> Json:
    """The part of a new server's description that says what it boots from."""
    if flavor["disk"]:
        return {"imageRef": image["id"]}
    volume = {"source_type": "image", "uuid": image["id"], "destination_type": "volume", "boot_index": 0}
    size = max(_disk_for(image), _LEAST_VOLUME_GIB)
    return {"block_device_mapping_v2": [{**volume, "volume_size": size, "delete_on_termination": True}]}


def _disk_for(image: Json) -> int:
    return max(1, image.get("min_disk") or 0, math.ceil((image.get("virtual_size") or image.get("size") or 0) / 2**30))


def _image(cloud: Cloud, name: str, wanted: str) -> Json:
    named = cloud.listed("image", "/images", "images", name=wanted, status="active")
    if not named and (by_id := cloud.get("image", f"/images/{quote(wanted, safe='')}")):
        if by_id["status"] != "active":
            raise InputError(f"{VARIABLE}.images.{name}.glance: the image {wanted} is {by_id['status']}.")
        return by_id
    choices = named or cloud.listed("image", "/images", "images", status="active", limit="200")
    return _one("image", wanted, choices, f"images.{name}.glance")


def _network(cloud: Cloud, spec: LabSpec, settings: Settings) -> tuple[Json, list[str]]:
    networks = cloud.listed("network", "/networks", "networks")
    if settings.external_network:
        external = [it for it in networks if it.get("router:external")]
        network = _one("external network", settings.external_network, external, "external_network")
        return network, [str(settings.management_range)]
    network = _one("network", settings.network or "", networks, "network")
    where = f"{VARIABLE}.network: {settings.network}"
    if not network.get("port_security_enabled", True):
        raise InputError(f"{where} has port security off, so no security group would protect the nodes.")
    subnets = cloud.listed("network", "/subnets", "subnets", network_id=network["id"], ip_version="4")
    if not subnets:
        raise InputError(f"{where} has no IPv4 subnet.")
    for subnet in subnets:
        refuse_overlap(spec, IPv4Network(subnet["cidr"]), "network")
    return network, [subnet["cidr"] for subnet in subnets]


def refuse_overlap(spec: LabSpec, management: IPv4Network, key: str) -> None:
    for name, network in spec.networks.items():
        if network.overlaps(management):
            raise InputError(f"The task's network {name} ({network}) overlaps {VARIABLE}.{key} ({management}).")


def _one(kind: str, wanted: str, choices: list[Json], where: str) -> Json:
    found = [it for it in choices if it["id"] == wanted] or [it for it in choices if it["name"] == wanted]
    if not found:
        raise InputError(f"{VARIABLE}.{where}: {unknown(kind, wanted, {it['name'] or it['id'] for it in choices})}")
    if len(found) > 1:
        ids = ", ".join(it["id"] for it in found)
        raise InputError(f"{VARIABLE}.{where}: more than one {kind} is named {wanted!r}. Give its id: {ids}.")
    return found[0]
