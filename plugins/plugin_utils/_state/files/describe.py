"""What is stored about a file's content: its form, its secrets' fingerprints and, for configuration, masked text."""

from __future__ import annotations

import codecs
import re

from ..._analysis import places
from ..._analysis.devices.places import is_store
from ..._analysis.secrets import find_certificates, scan
from ..._model.device import System
from ..._model.snapshot import CertificateMark, Details, File
from ..marks import Marker

MAX_CONFIGURATION_TEXT = 256 << 10
MAX_OTHER_TEXT = 64 << 10
OTHER_TEXT_BUDGET = 8 << 20

_NO_CHARACTER = re.compile(r"[\x01-\x06\x0e-\x1a\ufffd]")
_PLAIN_WORDS = re.compile(rb"[\t\n\r -~]{12}|\A(?:[\w.-]{4,}[=:]|\S{1,16} = )")
_NO_TEXT = re.compile(
    r"/etc/(?:g?shadow-?|master\.passwd|machine-id|ssh/moduli|security/opasswd)|.*/dpkg/info/.*(?<!inst)"
)
_CONFIGURATION_NAME = re.compile(
    r"\.(?:conf|cfg|cnf|ini|toml|ya?ml|json|env|nft|rules|sh|py|pl|rb|js|php)\Z|inst\Z"
    r"|/(?:s?bin|libexec)/[^/]+\Z"  # a script that is handed to its interpreter needs no first line to name it
)


def form_of(content: bytes) -> str:
    if content.startswith(b"\x7fELF"):
        return "program"
    start = content[:4096]
    # A short key of random bytes may have no NUL. Text in an old encoding has plain words, or a setting first.
    characters = codecs.getincrementaldecoder("utf-8")("replace").decode(start, final=len(start) < 4096)
    is_random = _NO_CHARACTER.search(characters) and not _PLAIN_WORDS.search(start)
    return "binary" if b"\0" in start or is_random else "text"


class Describer:
    def __init__(self, marker: Marker, system: System | None = None) -> None:
        self._marker, self._system = marker, system
        self._budget = OTHER_TEXT_BUDGET
        self.texts: dict[str, str] = {}
        """Not yet masked: that waits until every secret of the node is known."""

    def describe(self, path: str, file: File, content: bytes, old: int = 0) -> Details:
        """The first `old` bytes are not searched."""
        found = scan(content[old:], path)
        certificates = tuple(
            CertificateMark(item.fingerprint, item.public_key, item.subject, item.issuer, item.is_ca)
            for item in find_certificates(content)
        )
        # A file that is just a key or a certificate has nothing to show in a diff.
        if (
            form_of(content) == "text"
            and not content.lstrip().startswith(b"-----")
            and self._keeps(path, file, content)
        ):
            self.texts[path] = content.decode("utf-8", "replace")
        return Details(None, self._marker.mark(found.secrets), certificates, unread="; ".join(found.unread))

    def _keeps(self, path: str, file: File, content: bytes) -> bool:
        if _NO_TEXT.fullmatch(path) or places.is_history(path) or places.is_log(path):
            return False
        if self._system and is_store(self._system, path):  # it is stored as a tree
            return False
        configuration = places.is_configuration(path)
        # A lone word may be a password that nothing marks as one.
        if not re.search(rb"\S[\s=]+\S", content) and not (configuration and file.mode & 0o004):
            return False
        if configuration:
            return len(content) <= MAX_CONFIGURATION_TEXT
        if len(content) > MAX_OTHER_TEXT or not (content.startswith(b"#!") or _CONFIGURATION_NAME.search(path)):
            return False
        self._budget -= len(content)
        return self._budget >= 0
