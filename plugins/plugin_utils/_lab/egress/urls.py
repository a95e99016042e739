"""HTTP URLs, parsed once, so that what is checked is what is fetched."""

from __future__ import annotations

import base64
import re
import unicodedata
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import quote, unquote, unquote_to_bytes, urlsplit

Address = IPv4Address | IPv6Address

DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_AMBIGUOUS = re.compile(r"[/\\\x00-\x1f\x7f]|^\.[. ]*(;|$)")
_PRINTABLE = "".join(map(chr, range(0x21, 0x7F)))
_MOST_DECODINGS = 4


@dataclass(frozen=True)
class Url:
    """An http or https URL. Neither `str` nor `repr` shows its login."""

    scheme: str
    host: str
    port: int
    path: str = "/"
    query: str = ""
    login: bytes | None = field(default=None, repr=False, compare=False)

    @classmethod
    def parse(cls, text: str) -> Url:
        """Raise ValueError with a reason that never quotes `text`, which may hold a password."""
        try:
            parts = urlsplit(text.strip())
            port = parts.port
            host = (parts.hostname or "").removesuffix(".").encode("idna").decode()
        except ValueError:
            raise ValueError("has no valid host and port (percent-encode / ? # [ ] in a password)") from None
        if parts.scheme not in DEFAULT_PORTS:
            raise ValueError("must start with http:// or https://")
        address = as_address(host)
        if port == 0 or "%" in host or not (address or _HOST_NAME.fullmatch(host)):
            raise ValueError("has no valid host and port")
        login = unquote_to_bytes(f"{parts.username}:{parts.password or ''}") if parts.username is not None else None
        path, query = quote(parts.path or "/", safe=_PRINTABLE), quote(parts.query, safe=_PRINTABLE)
        return cls(parts.scheme, str(address or host), port or DEFAULT_PORTS[parts.scheme], path, query, login)

    @property
    def origin(self) -> tuple[str, str, int]:
        return self.scheme, self.host, self.port

    @property
    def endpoint(self) -> str:
        """Host and port, as CONNECT wants them."""
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def authority(self) -> str:
        return self.endpoint.removesuffix(f":{DEFAULT_PORTS[self.scheme]}")

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    @property
    def authorization(self) -> bytes | None:
        return b"Basic " + base64.b64encode(self.login) if self.login else None

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}{self.target}"

    def below(self, prefix: Url) -> str | None:
        """The rest of the path, if no server could read this URL as lying outside `prefix`."""
        if self.origin != prefix.origin:
            return None
        wanted, segments = prefix.path.rstrip("/").split("/"), self.path.split("/")
        head, rest = segments[: len(wanted)], segments[len(wanted) :]
        if list(map(unquote, head)) != list(map(unquote, wanted)) or not all(map(_is_plain, rest)):
            return None
        return "".join(f"/{segment}" for segment in rest)


def as_address(host: str) -> Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = as_address(host)
    return address.is_loopback if address else host.rpartition(".")[2] == "localhost"


def _is_plain(segment: str) -> bool:
    """Servers differ in how often they decode, and in what they take for a separator or for `..`."""
    for _ in range(_MOST_DECODINGS):
        if _AMBIGUOUS.search(segment) or re.search("%[uU]", segment):
            return False
        try:
            decoded = unicodedata.normalize("NFKC", unquote(segment, errors="strict"))
        except UnicodeDecodeError:
            return False
        if decoded == segment:
            return True
        segment = decoded
    return False
