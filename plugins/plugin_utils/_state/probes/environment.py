"""Secrets in a container's environment: that of its first process, and what systemd hands to every service."""

from __future__ import annotations

from ..._model.state import State
from ..probe import Look, Probe

_SCRIPT = """
environment() {
    tr '\\0' '\\n' </proc/1/environ
    [ -d /run/systemd/system ] && limit 30 systemctl show-environment
    true
}
ask environment environment
"""


def _script(look: Look) -> str:
    return _SCRIPT if look.header.container and look.thorough else ""


def _parse(look: Look, state: State) -> None:
    state.environment_secrets = list(look.marker.secrets_in(look.answers.text("environment"), "container.env"))


PROBE = Probe(("environment_secrets",), _parse, _script)
