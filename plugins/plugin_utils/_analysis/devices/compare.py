"""Comparing two configuration texts for a person or a playbook."""

from __future__ import annotations

from ..._model.device import SYSTEMS, Node, System
from ..._model.errors import InputError
from .difference import Values, differences
from .masking import without_fingerprints
from .reading import cleaned, parse
from .spelling import spell
from .text import ConfigError

Shown = str | list[str] | None


def compare_texts(before: object, after: object, system: object) -> list[dict[str, Shown]]:
    known = next((name for name in SYSTEMS if name == str(system).lower()), None)
    if not known:
        raise InputError(f"Give os as one of {', '.join(SYSTEMS)}.")
    trees = [_read(known, "before", before), _read(known, "after", after)]
    # A UCI file does not name its package, and `uci show` does.
    names = {name for tree in trees for name in tree.children}
    if known == "openwrt" and "" in names and len(names) == 2:
        trees = [Node(children={name or max(names): it for name, it in tree.children.items()}) for tree in trees]
    numbers: dict[str, int] = {}
    old, new = (cleaned(known, tree, lambda secret: str(numbers.setdefault(secret, len(numbers)))) for tree in trees)
    return [
        {"path": without_fingerprints(spell(known, it.path)), "before": shown(it.before), "after": shown(it.after)}
        for it in differences(old, new)
    ]


def shown(values: Values | None) -> Shown:
    if values is None:
        return None
    texts = [without_fingerprints(value) for value in values]
    return texts if texts[1:] else "".join(texts)


def _read(system: System, side: str, text: object) -> Node:
    if not isinstance(text, str):
        raise InputError(f"The configuration {side} must be text, such as a command's stdout or a file's content.")
    try:
        return parse(system, text)
    except ConfigError as error:
        raise InputError(f"The {system} configuration {side} cannot be read, at {error}.") from None
