"""What the harness ran on a node, and what came of it, as text that can be sent to somebody else."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable

from .completed import Completed
from .egress import Request

MOST_REQUESTS = 500

_LONGEST_OUTPUT = 32 * 1024
# A terminal breaks a long line anywhere, also inside a secret.
_WRAP = r"(?: ?\r*\n)?"
_SHORTEST_WRAPPED = 8
_PUBLIC_KEY = re.compile(r"AAAA(?:B3Nz|C3Nz|E2Vj)[A-Za-z0-9+/=]+")
_QUERY = re.compile(r"""(https?://[^\s?'"]*\?)[^\s'"]+""")


class Transcript:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self.secrets = list(secrets)
        """Values to mask, besides all that looks like a secret or a key."""
        self.requests: deque[Request] = deque(maxlen=MOST_REQUESTS)
        self._steps: list[str] = []

    def ran(self, what: str, command: str, done: Completed) -> None:
        ending = "It did not end in time." if done.status is None else f"Status {done.status}."
        said = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        self._steps += filter(None, [f"--- {what}", command.strip(), f"--- {ending}", *said])

    def text(self, console: str) -> str:
        requests = (f"{it.status} {it.outcome} {it.method} {it.url} {it.reason}".rstrip() for it in self.requests)
        # A secret must be masked before it can be cut in two.
        steps = map(_shortened, self._masked_together(self._steps))
        parts = {"Commands": "\n".join(steps), "Proxy": self.mask("\n".join(requests)), "Console": self.mask(console)}
        return "\n".join(section(title, text) for title, text in parts.items() if text)

    def mask(self, text: str) -> str:
        return self._masked_together([text])[0]

    def _masked_together(self, texts: list[str]) -> list[str]:
        from .._analysis.redaction import Redactor  # every lab imports this module, and few need that
        from .._analysis.secrets.values import MASK_TEXT

        quoted = (secret.replace("'", "'\"'\"'") for secret in self.secrets)
        redactor = Redactor(known := [*self.secrets, *quoted])
        for secret in sorted((it for it in known if len(it) >= _SHORTEST_WRAPPED), key=len, reverse=True):
            texts = [re.sub(_WRAP.join(map(re.escape, secret)), MASK_TEXT, text) for text in texts]
        texts = [redactor.mask(_QUERY.sub(rf"\1{MASK_TEXT}", _PUBLIC_KEY.sub(MASK_TEXT, text))) for text in texts]
        self.secrets += {value.decode(errors="replace") for value in redactor.values} - set(known)
        return [redactor.mask_known(text).rstrip() for text in texts]


def section(title: str, text: str) -> str:
    return f"== {title}\n{text.rstrip() or '(nothing)'}\n"


def _shortened(text: str) -> str:
    half = _LONGEST_OUTPUT // 2
    return text if len(text) <= _LONGEST_OUTPUT else f"{text[:half]}\n(left out)\n{text[-half:]}"
