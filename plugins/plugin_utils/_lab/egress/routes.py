"""How the controller reaches a server: directly or by a company proxy, with which login, trusting which CAs."""

from __future__ import annotations

import os
import ssl
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from ipaddress import ip_network
from pathlib import Path

from ..._model.errors import InputError
from . import apt
from .urls import DEFAULT_PORTS, Url, as_address, is_loopback


def parse_proxy(text: str) -> Url | None:
    if text.strip().lower() in ("", "direct", "false"):
        return None
    return Url.parse(text if "://" in text else f"http://{text}")


@dataclass(frozen=True)
class Routes:
    proxies: Mapping[str, Url | None]
    """By scheme, or by `scheme::host` for one host."""
    no_proxy: Sequence[str] = ()
    authorities: Sequence[bytes] = field(default=(), repr=False)
    logins: list[tuple[str, bytes]] = field(default_factory=list, repr=False)

    @classmethod
    def discover(cls, upstream: str | None, no_proxy: Sequence[str] | None, ca: Path | None) -> Routes:
        options, logins = apt.options(), apt.logins()
        chosen = _own_proxies(options) if upstream is None else dict.fromkeys(DEFAULT_PORTS, upstream)
        try:
            proxies = {key: parse_proxy(text) for key, text in chosen.items()}
        except ValueError as error:
            raise InputError(
                f"The proxy in this machine's apt settings or environment {error}. Set aftermath_egress.upstream."
            ) from None
        proxies = {key: url and apt.with_login(url, logins) for key, url in proxies.items()}
        if no_proxy is None:
            no_proxy = _environment("no_proxy").replace(",", " ").split()
        own = [value for name, value in options.items() if name.startswith("acquire::http") and name.endswith("cainfo")]
        places = [ca] if ca else [Path(value) for value in own if os.access(value, os.R_OK)]
        return cls(proxies, no_proxy, [pem for place in places for pem in _read_authorities(place)], logins)

    def proxy_for(self, url: Url) -> Url | None:
        if any(_exempts(entry.lower(), url) for entry in self.no_proxy):
            return None
        proxy = self.proxies.get(f"{url.scheme}::{url.host}", self.proxies.get(url.scheme))
        # Our loopback means nothing to a proxy on another machine.
        return None if proxy and is_loopback(url.host) and not is_loopback(proxy.host) else proxy

    def with_login(self, mirror: Url) -> Url:
        return apt.with_login(mirror, self.logins)

    @cached_property
    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        # Python 3.13 turns this on, and then rejects many a company CA that apt and curl accept.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
        for authority in self.authorities:
            context.load_verify_locations(cadata=authority)
        return context


def _own_proxies(options: Mapping[str, str]) -> dict[str, str]:
    """As apt chooses: its own settings before the environment, and for https those of http as the fallback."""
    http = options.get("acquire::http::proxy")
    proxies = {
        "http": http or _environment("http_proxy"),
        "https": options.get("acquire::https::proxy")
        or http
        or _environment("https_proxy")
        or _environment("http_proxy"),
    }
    for source, schemes in (("http", ("http", "https")), ("https", ("https",))):
        prefix = f"acquire::{source}::proxy::"
        for name, value in options.items():
            if name.startswith(prefix):
                proxies |= {f"{scheme}::{name.removeprefix(prefix)}": value for scheme in schemes}
    return proxies


def _environment(name: str) -> str:
    return os.environ.get(name, os.environ.get(name.upper(), ""))


def _exempts(entry: str, url: Url) -> bool:
    if address := as_address(url.host):
        try:
            return address in ip_network(entry.strip("[]"), strict=False)
        except ValueError:
            pass
    name = entry.lstrip("*.")
    return entry == "*" or any(f".{place}".endswith(f".{name}") for place in (url.host, url.endpoint))


def _read_authorities(place: Path) -> list[bytes]:
    """The certificates of a PEM or DER file, or of a folder of them, as DER."""
    try:
        files = sorted(file for file in place.iterdir() if file.is_file()) if place.is_dir() else [place]
        found = [der for file in files for der in _certificates(file.read_bytes())]
    except OSError as error:
        raise InputError(f"Cannot read the CA certificates at {place}: {error.strerror}.") from error
    if not found:
        raise InputError(f"{place} holds no CA certificate in PEM or DER form.")
    return found


def _certificates(content: bytes) -> list[bytes]:
    from cryptography import x509  # Slow to import, and seldom needed.
    from cryptography.hazmat.primitives.serialization import Encoding

    try:
        pem = b"-----BEGIN" in content
        found = x509.load_pem_x509_certificates(content) if pem else [x509.load_der_x509_certificate(content)]
    except ValueError:
        return []
    return [certificate.public_bytes(Encoding.DER) for certificate in found]
