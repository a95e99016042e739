"""What a node may reach. Pure: names are resolved, and connections made, elsewhere."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network
from typing import Literal

from .urls import DEFAULT_PORTS, Address, Url, as_address, is_loopback

Mode = Literal["mirrors", "allow", "open", "none"]

_NAT64 = IPv6Network("64:ff9b::/96")
# Clouds serve a machine's own credentials here, outside the link-local range.
_METADATA = tuple(map(ip_network, ("fd00:ec2::/32", "fd20:ce::254", "100.100.100.200", "168.63.129.16", "192.0.0.192")))


class RefusedError(Exception):
    """The lab does not allow this. The message completes "refused by the lab: "."""


class Reach(Enum):
    """How far inwards the addresses behind a name may lie."""

    PUBLIC = 1
    PRIVATE = 2
    CONTROLLER = 3


@dataclass(frozen=True)
class Allowed:
    """One entry of `allow`: a host, `*.domain`, either with a port, an address range, or a URL prefix."""

    host: str = ""
    ports: tuple[int, ...] = tuple(DEFAULT_PORTS.values())
    network: IPv4Network | IPv6Network | None = None
    prefix: Url | None = None

    @classmethod
    def parse(cls, text: str) -> Allowed:
        text = text.strip()
        try:
            return cls(network=ip_network(text, strict=False))
        except ValueError:
            pass
        wildcard = "*." if text.startswith("*.") else ""
        url = Url.parse(text if "://" in text else f"http://{text.removeprefix(wildcard)}")
        if url.login or url.query:
            raise ValueError("must hold no login and no query")
        if url.path != "/":
            if not text.lower().startswith("http://"):
                raise ValueError("can name a path only after http://, as the lab cannot see into TLS")
            return cls(url.host, (url.port,), prefix=url)
        if "://" in text or text.rstrip("/").rpartition(":")[2].isdigit():
            return cls(wildcard + url.host, (url.port,))
        return cls(wildcard + url.host)

    def names(self, url: Url) -> bool:
        if self.prefix:
            return url.below(self.prefix) is not None
        matches = url.host.endswith(self.host[1:]) if self.host.startswith("*.") else url.host == self.host
        return matches and url.port in self.ports

    def holds(self, address: Address, port: int) -> bool:
        return self.network is not None and port in self.ports and address in self.network


@dataclass(frozen=True)
class Rules:
    mode: Mode
    allow: Sequence[Allowed] = ()
    own_addresses: Collection[Address] = ()

    def mirror_url(self, method: str, url: Url, mirrors: Iterable[tuple[Url, Url]]) -> Url | None:
        """The real URL behind a request to a mirror. `mirrors` pairs the URL that nodes use with the real one."""
        if self.mode == "none":
            raise RefusedError("it has no egress")
        # The mirror's login may have more rights than reading files.
        if method not in ("GET", "HEAD") or url.query:
            return None
        for seen, real in sorted(mirrors, key=lambda pair: -len(pair[0].path)):
            if (rest := url.below(seen)) is not None:
                return replace(real, path=real.path.rstrip("/") + rest or "/")
        return None

    def reach(self, url: Url) -> Reach:
        """Judge a URL outside the mirrors by its name, before any lookup: a DNS query is a way out too."""
        if self.mode in ("mirrors", "none"):
            raise RefusedError("only its package mirrors can be reached")
        if any(entry.names(url) for entry in self.allow):
            return Reach.CONTROLLER if as_address(url.host) or is_loopback(url.host) else Reach.PRIVATE
        address = as_address(url.host)
        if self.mode == "open" or (address and any(entry.holds(address, url.port) for entry in self.allow)):
            return Reach.PUBLIC
        raise RefusedError(f"{url.endpoint} is not on its allow-list")

    def listing(self, url: Url) -> Allowed | None:
        """The entry that names this very host, as opposed to a domain or range in which a name can be made up."""
        return next((entry for entry in self.allow if entry.host == url.host and entry.names(url)), None)

    def redirect_reach(self, mirror: Url, previous: Url, target: Url) -> Reach:
        """A mirror may send us to its storage, which may be internal, but not to the controller."""
        if previous.scheme == "https" and target.scheme == "http":
            raise RefusedError("the mirror redirects from https to http")
        listed = any(entry.names(target) for entry in self.allow) and (
            as_address(target.host) or is_loopback(target.host)
        )
        return Reach.CONTROLLER if listed or target.origin == mirror.origin else Reach.PRIVATE

    def check_addresses(self, url: Url, reach: Reach, addresses: Iterable[Address]) -> None:
        """Refuse unless every address behind the name is within reach, or in a listed range."""
        inner = reach is not Reach.CONTROLLER and is_loopback(url.host)
        for address in [*addresses, *([IPv4Address("127.0.0.1")] if inner else [])]:
            needed = needed_reach(address, self.own_addresses)
            if needed.value > reach.value and not any(self._opens(entry, address, url.port) for entry in self.allow):
                kind = "a private address" if needed is Reach.PRIVATE else "an address of the controller or its link"
                raise RefusedError(f"{url.host} is {kind}")

    def _opens(self, entry: Allowed, address: Address, port: int) -> bool:
        """A range opens private addresses. The controller's own must be listed one by one."""
        single = entry.network is not None and entry.network.num_addresses == 1
        return entry.holds(address, port) and (single or needed_reach(address, self.own_addresses) is Reach.PRIVATE)


def needed_reach(address: Address, own_addresses: Collection[Address] = ()) -> Reach:
    if address in own_addresses:
        return Reach.CONTROLLER
    if isinstance(address, IPv6Address) and (inner := _embedded(address)) is not None:
        return needed_reach(inner, own_addresses)
    special = address.is_loopback or address.is_link_local or address.is_multicast or address.is_reserved
    if special or int(address) < 2**24 or any(address in network for network in _METADATA):
        return Reach.CONTROLLER
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return Reach.PUBLIC if address.is_global and not site_local else Reach.PRIVATE


def _embedded(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour
