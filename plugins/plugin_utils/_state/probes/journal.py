"""Secrets that have reached systemd's journal since the baseline."""

from __future__ import annotations

from ..._model.state import State
from ..files import content
from ..probe import Look, Probe
from ..session import CouldNotLookError

_FAILED = "journalctl ended with status"


def _script(look: Look) -> str:
    if not (look.earlier and look.thorough and "/run/systemd/journal" in look.tree.files):
        return ""
    read = f"limit 300 journalctl -q -a -o cat --since @{look.earlier.header.clock:.6f}"
    return (
        f"{content.prelude()}\n"
        f"journal() {{ {{ {read} || echo {_FAILED} $? >&2; }} | sift; }}\n"
        "have journalctl && ask journal journal"
    )


def _parse(look: Look, state: State) -> None:
    text = look.answers.text("journal")
    if len(text) >= content.MAX_EXCERPT:
        raise CouldNotLookError("too many of the journal's lines look like secrets")
    if "journal" in look.answers and _FAILED in look.answers["journal"].errors:
        raise CouldNotLookError(f"the journal could not be read: {look.answers['journal'].failure}")
    state.journal_secrets = list(look.marker.secrets_in(text, "journal.log"))


PROBE = Probe(("journal_secrets",), _parse, _script)
