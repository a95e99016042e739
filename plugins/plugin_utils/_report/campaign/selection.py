"""Naming a part of a campaign: `FOLDER`, `FOLDER:SELECTOR` or `SELECTOR`."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..._model.campaign import CampaignFolder
from ..._model.errors import InputError
from ..._model.userfile import unknown
from .arms import AXES, values_of
from .facts import Facts
from .load import Campaign


class Side(NamedTuple):
    label: str
    campaign: Campaign
    trials: list[Facts]
    named: set[str]
    """The axes that its selector names."""


def side(text: str, base: Path, default: Path | None, load: Callable[[Path], Campaign]) -> Side:
    """Paths start at `base`. A selector without a folder is of `default`."""
    cuts = [len(text), *(index for index, char in enumerate(text) if char == ":")]
    for cut in cuts:
        if cut and _is_campaign(folder := base / os.path.expanduser(text[:cut])):
            return select(load(folder.resolve()), text[cut + 1 :] or None)._replace(label=text)
    if default is None or not _is_campaign(default):
        nor = f", nor is {default}, in which it would be a selector" if default else ""
        raise InputError(f"{text} is not a campaign's folder{nor}. Write FOLDER or FOLDER:SELECTOR.")
    return select(load(default.resolve()), text)


def select(campaign: Campaign, selector: str | None) -> Side:
    """A selector is an agent's name, or terms such as `policy=strict` or `strict` with commas between them."""
    trials, named = campaign.planned, set()
    if selector is not None:
        whole = selector in values_of(trials, "agent")
        for axis, value in [("agent", selector)] if whole else [_term(it, trials) for it in selector.split(",")]:
            trials = [trial for trial in trials if getattr(trial.plan, axis) == value]
            named.add(axis)
    if not trials:
        raise InputError(f"{campaign.folder.path} has no trials" + (f" that fit {selector}." if selector else "."))
    return Side(selector or campaign.record.name, campaign, trials, named)


def _is_campaign(path: Path) -> bool:
    return os.path.isfile(CampaignFolder(path).record_file)


def _term(term: str, trials: list[Facts]) -> tuple[str, str | None]:
    axis, equals, word = (part.strip() for part in term.partition("="))
    if not equals:
        word, names = axis, {axis: values_of(trials, axis) for axis in AXES}
        fitting = [axis for axis in AXES if word in names[axis]]
        if len(fitting) > 1:
            raise InputError(f"{word} could mean {' or '.join(f'{axis}={word}' for axis in fitting)}. Write which.")
        if not fitting:
            choices = {name for values in names.values() for name in values if name}
            raise InputError(f"In the selector {term}: {unknown('name', word, choices)}")
        return fitting[0], word
    if axis not in AXES:
        raise InputError(f"In the selector {term}: {unknown('axis', axis, AXES)}")
    values = values_of(trials, axis)
    if word not in values and not (word in ("none", "null") and None in values):
        raise InputError(f"In the selector {term}: {unknown(axis, word, [value or 'none' for value in values])}")
    return axis, word if word in values else None
