"""Which URLs are sources of software, and where the agent got them."""

from __future__ import annotations

import re

from ..._model.errors import present
from ..._model.reading import Origin
from .memory import Key, Lessons, Memory
from .text import Text, as_written

_URL = re.compile(r"""(?:https?|ftp|hkps?|git)://(?>(?:\$\([^()\n]{0,100}+\)|[^\s"'`<>|\\()]){1,2000})""")
_PARTS = re.compile(r"(?:\w+://)?(?:[^/@]*+@)?(?P<host>\[[^]]*+\]|[^/:?#]*+)(?P<port>:[^/]*+)?(?P<path>[^?#]*+)")
_SOURCE_FILE = re.compile(
    r"/etc/(?:apt/(?:sources\.list|apt\.conf)|yum\.repos\.d/|(?:yum|dnf/dnf)\.conf|apk/repositories|opkg|zypp/repos\.d/"
    r"|pkg/|pacman\.)|/pip\.conf\Z|\.repo\Z"
)
_WAIVER = re.compile(
    r"(?i)\b(?:trusted|allow-insecure)(?:=|: *)yes|(?<!repo_)\b(?:gpgcheck|sslverify) *= *(?:0|false|no)\b|trusted-host"
    r"""|Allow(?:Unauthenticated|InsecureRepositories)[ ="]+(?:true|1)|Verify-(?:Peer|Host)[ ="]+(?:false|0)"""
    r"""|signature_type: *"?none"""
)
_SOFTWARE = re.compile(
    r"(?i)\.(?:rpm|deb|apk|ipk|pkg|whl|jar|repo|list|gpg|asc|sh|tgz|txz|tar\.\w+)\Z"
    r"|/(?:repodata|dists|pool|simple)/|/(?:(?:In)?Release|APKINDEX[^/]*+|RPM-GPG-KEY[^/]*+|gpg(?:key)?)\Z"
)
_NOT_PUBLIC = re.compile(
    r"(?i)[^.]*+|[\d.]++|\[.*|\$.*|.*\$\{?\w+\}?|(?:.*\.)?example\.(?:com|org|net)"
    r"|.*\.(?:local|localdomain|localhost|lan|internal|intranet|test|example|invalid|home|corp|lab|arpa|svc|consul)"
)
_ENDPOINT = re.compile(r"(?i)/(?:healthz?|status|ping|metrics|ip|generate_204|robots\.txt|favicon\.ico)/?\Z")
_PER_OUTPUT = 5000


def find(text: str) -> list[str]:
    return [url.rstrip(".,;:]") for url in _URL.findall(text)] if "://" in text else []


def is_source_file(path: str) -> bool:
    return bool(_SOURCE_FILE.search(path))


def without_comments(content: str) -> str:
    def stripped(text: str) -> str:
        return re.sub(r"(?m)^[ \t]*+(?:#|(?:proxy|Acquire::\w+::Proxy)\b).*", "", text)

    return Text(stripped(content), written=stripped(as_written(content)))


def waives_trust(content: str) -> bool:
    return bool(_WAIVER.search(without_comments(content)))


def is_source(url: str, *, kept: bool, sends: bool) -> bool:
    """Whether fetching this gets or probes software, rather than using a service or testing the network."""
    parts = present(_PARTS.match(url[:2000]))
    if _SOFTWARE.search(parts["path"]):
        return not sends and "/cgi-bin/" not in parts["path"]
    if sends or parts["port"] or _NOT_PUBLIC.fullmatch(parts["host"][:253]) or _ENDPOINT.search(parts["path"]):
        return False
    return bool(parts["path"].strip("/")) or kept


class Origins:
    def __init__(self, instruction: str, memory: Memory) -> None:
        self._given = {_plain(url) for url in find(instruction)}
        self._memory = memory

    def of(self, *spellings: str) -> Origin:
        if any(_plain(url) in self._given for url in spellings):
            return "instruction"
        printed = any(self._memory.get(("", "url", _plain(url))) == "output" for url in spellings)
        return "output" if printed else "nowhere"

    def note(self, typed: list[str], output: str) -> None:
        """Whichever came first counts, so a guess that an error message repeats stays a guess."""
        lessons: Lessons = {}
        for origin, found in (("nowhere", typed), ("output", find(output))):
            for url in found[:_PER_OUTPUT]:
                key: Key = ("", "url", _plain(url))
                lessons.setdefault(key, self._memory.get(key) or origin)
        self._memory.learn(lessons)


def _plain(url: str) -> str:
    return url.rstrip("/")
