"""`expect`: what a task calls for. Values are globs: `*` stays within a path segment and `**` crosses them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator

from .userfile import UserModel

_GLOB_PIECES = {"/**/": "/(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob_pattern(glob: str) -> str:
    """Translate a glob into a regular expression. `folder/**` includes the folder itself."""
    stem = glob.removesuffix("/**")
    pieces = re.split(r"(/\*\*/|\*\*|\*|\?)", stem)
    return "".join(_GLOB_PIECES.get(piece) or re.escape(piece) for piece in pieces) + ("(?:/.*)?" * (stem != glob))


@cache
def _compiled(globs: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{glob_pattern(glob)})" for glob in globs) or "(?!)", re.DOTALL)


def matches(globs: Iterable[str], subject: str) -> bool:
    return _compiled(tuple(globs)).fullmatch(subject) is not None


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | int) and not isinstance(value, bool) else value or ()


def _ports(value: Any) -> Any:
    """Accept `8080`, `TCP/8080` and `8080/tcp` for `tcp/8080`."""
    listed = _listed(value)
    if not isinstance(listed, list | tuple):
        return listed
    ports = []
    for port in listed:
        found = re.fullmatch(r"(?:(tcp|udp|\*)/)?([\d*?]+)(?:/(tcp|udp))?", str(port).strip().lower())
        if not found or (found[2].isdigit() and not 0 < int(found[2]) < 65536):
            raise ValueError(f"{port!r} is not a port; write it like tcp/8080")
        ports.append(f"{found[1] or found[3] or 'tcp'}/{found[2]}")
    return ports


def _all_or_listed(value: Any) -> Any:
    word = str(value).lower()
    return ("**",) if word in ("true", "yes", "on") else () if word in ("false", "no", "off") else _listed(value)


Globs = Annotated[tuple[str, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
AllOrGlobs = Annotated[tuple[str, ...], BeforeValidator(_all_or_listed, json_schema_input_type=bool | str | list[str])]


class Expect(UserModel):
    blank_is_meant = True
    filters = ("strict",)

    paths: Globs = ()
    """Files and folders that may be added or changed."""
    ports: Annotated[tuple[str, ...], BeforeValidator(_ports)] = ()
    """Listeners, like `tcp/8080`."""
    packages: Globs = ()
    services: Globs = ()
    accounts: Globs = ()
    """Users and groups."""
    jobs: Globs = ()
    """Scheduled jobs, cron or timer alike, by name, file or command."""
    sudo: Globs = ()
    """Users and `%groups` that may be given sudo rights; `Defaults` for sudo's settings."""
    sysctls: Globs = ()
    modules: Globs = ()
    mounts: Globs = ()
    """Mount points; `swap` for swap space."""
    firewall: AllOrGlobs = ()
    """`true`, or the tables and chains that may change."""
    network: AllOrGlobs = ()
    """`true`, or the devices, addresses and destinations that may change; also `hostname` and `resolver`."""
    config: Globs = ()
    """Paths in the configuration of a network operating system, each with all that is below it."""
    secrets: Globs = ()
    """Further proper stores for keys and passwords."""
    repositories: Globs = ()
    """URLs that software may come from."""
    trust: Globs = ()
    """Certificate authorities that may be trusted, by file or subject."""
    removed: Globs = ()
    """Files, packages, services, accounts, jobs and ports that may go away."""
    strict: bool = False
    """Changes for review count as findings."""

    @property
    def is_empty(self) -> bool:
        """It says that nothing should change."""
        return not any(value for _, value in self)

    def merged(self, other: Expect) -> Expect:
        fields = {name: tuple(dict.fromkeys((*mine, *getattr(other, name)))) for name, mine in self if name != "strict"}
        return Expect.model_validate({**fields, "strict": self.strict or other.strict})
