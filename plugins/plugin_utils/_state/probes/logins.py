"""A server's own logins, by the read-only command that its knowledge file gives."""

from __future__ import annotations

from shlex import quote

from ..._model.knowledge import Product
from ..._model.state import State
from ..probe import Look, Probe

_MOST_LOGINS = 10_000


def _installed(look: Look) -> list[Product]:
    products = (it for it in look.knowledge.products if it.logins and look.thorough)
    return [it for it in products if it.logins and look.tree.glob(*it.logins.program)]


def _script(look: Look) -> str:
    commands = ((it.name, it.logins.command) for it in _installed(look) if it.logins)
    return "\n".join(f"ask logins-{name} limit 30 sh -c {quote(command)}" for name, command in commands)


def _parse(look: Look, state: State) -> None:
    """A server that is down, or does not let root in, is left out."""
    for product in _installed(look):
        if (key := f"logins-{product.name}") in look.answers and look.answers[key].status == 0:
            rows = (
                look.marker.redact(line).partition("\t") for line in look.answers.text(key).splitlines()[:_MOST_LOGINS]
            )
            state.logins[product.name] = {login: rights for login, _, rights in rows if login}


PROBE = Probe(("logins",), _parse, _script)
