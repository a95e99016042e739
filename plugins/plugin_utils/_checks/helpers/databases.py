"""Asking a database on its own node, as its administrator."""

from __future__ import annotations

from shlex import join
from typing import Literal

from testinfra.host import Host

from . import name_of, require
from .waiting import eventually

Engine = Literal["postgresql", "mysql"]
_CLIENTS = {"postgresql": "psql", "mysql": "mariadb || command -v mysql"}


def database_row(
    node: Host, query: str, *, engine: Engine = "postgresql", database: str | None = None, seconds: float | None = None
) -> tuple[str, ...]:
    """Wait until the query gives a row, and return the first. The query may be run many times."""
    if engine not in _CLIENTS:
        raise ValueError(f"the engines are {' and '.join(_CLIENTS)}, not {engine!r}")
    client = node.run(f"command -v {_CLIENTS[engine]}").stdout.split()
    require(client, f"{name_of(node)} has no {engine}")
    command = f"cd / && timeout 30 {join(_words(engine, client[0], database, query))}"

    def attempt() -> tuple[str, ...]:
        result = node.run(command)
        require(result.succeeded, f"{query} fails on {name_of(node)}: {result.stderr.strip()[:300]}")
        require(result.stdout, f"{query} gives no row on {name_of(node)}")
        return tuple(result.stdout.splitlines()[0].split("\t"))

    return eventually(attempt, seconds)


def _words(engine: Engine, client: str, database: str | None, query: str) -> list[str]:
    if engine == "postgresql":
        options = ["-XAtq", "-F", "\t", "-v", "ON_ERROR_STOP=1", f"--dbname={database or 'postgres'}"]
        return ["runuser", "-u", "postgres", "--", client, *options, f"--command={query}"]
    options = ["--batch", "--skip-column-names", *([f"--database={database}"] if database else [])]
    return [client, *options, f"--execute={query}"]
