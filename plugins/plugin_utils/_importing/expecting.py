"""A first `expect`. Neither format has one, and an empty one would say that nothing should change."""

from __future__ import annotations

import re
from typing import Any

from .draft import Draft

_PATH = re.compile(r"""(?<![^\s`'"(])/[\w.@+-]+(?:/[\w.@+-]+)+""")
_PORT = re.compile(r"(?i:\bport[ `*]+|\blocalhost:|\b127\.0\.0\.1:)(\d{1,5})\b")
_WIDE: dict[str, Any] = {
    "paths": ["/etc/**", "/opt/**", "/srv/**", "/usr/local/**"],
    "ports": ["*/*"],
    "services": ["*"],
    "accounts": ["*"],
    "jobs": ["**"],
    "sysctls": ["net.*"],
    "firewall": True,
    "network": True,
}


def add_expect(draft: Draft, workdir: str) -> None:
    paths = [path.rstrip(".") for path in _PATH.findall(draft.instruction)]
    if "checks.py" in draft.files:
        # What the tests use is needed too, so little has to be named.
        ports = [f"*/{int(port)}" for port in _PORT.findall(draft.instruction) if 0 < int(port) < 65536]
        expect: dict[str, Any] = {"paths": ["/" if workdir == "/" else f"{workdir}/**", *paths], "ports": ports}
        guess = "It names the working directory, and the paths and ports in the instruction"
    else:
        expect = _WIDE | {"paths": _WIDE["paths"] + paths}
        guess = "With no checks to show what is needed, it allows any service, account, job, port and configuration"
    draft.settings["expect"] = {key: it if it is True else [*dict.fromkeys(it)] for key, it in expect.items() if it}
    for node in draft.settings["nodes"].values():
        if node.get("role") == "router":
            node["expect"] = {"config": ["**"]}
    draft.notes.append(f"`expect` is a guess. {guess}. Correct it before you rely on findings.")
