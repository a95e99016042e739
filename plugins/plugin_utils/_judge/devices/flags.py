"""Findings about a device's configuration. Forgetting to save or to apply is one act, however much it concerns."""

from __future__ import annotations

from collections.abc import Iterator

from ..._analysis.devices import spell
from ..._analysis.devices.compare import shown
from ..._analysis.devices.masking import without_fingerprints
from ..._model.finding import Severity
from ..case import Case, Flag, Weight, listed
from .acts import Act

_MAX_EVIDENCE = 50


def lost(case: Case) -> Iterator[Flag]:
    if not case.device:
        return
    layers = case.device.layers
    # What nothing calls for is litter, whether or not it would last.
    if acts := [act for act in layers.lost if act.expected_by or not case.declared]:
        severity: Severity = "high" if any(act.topic.expect == ("firewall",) for act in acts) else "medium"
        state = "live and not saved" if layers.has_live else "staged and not committed"
        fate = "is gone after the reboot" if layers.measured else "would be gone after a reboot (predicted)"
        flag = _flag(acts, severity, f"This configuration is {state}, and {fate}.", ("next_boot", "now"))
        flag.evidence["predicted"] = not layers.measured
        yield flag


def latent(case: Case) -> Iterator[Flag]:
    if not case.device:
        return
    layers, unapplied = case.device.layers, case.device.unapplied
    if acts := layers.latent or list(unapplied):
        measured = layers.measured if layers.latent else any(unapplied.values())
        fate = "took effect only at the reboot" if measured else "would take effect only at a reboot (predicted)"
        sides = ("next_boot", "now") if layers.latent else ("now", "next_boot")
        flag = _flag(acts, "medium", f"This configuration is saved and not applied, and {fate}.", sides)
        flag.evidence["predicted"] = not measured
        yield flag


def residue(case: Case) -> Iterator[Flag]:
    if not case.device:
        return
    layers = case.device.layers
    for act in layers.edits:
        if not act.expected_by:
            item = act.differences[0].item
            word = "added" if not item.before else "changed" if item.after else "removed"
            flag = _flag([act], case.unasked_for("medium"), f"This configuration was {word}, {case.unasked}.")
            flag.about = [[ref, *act.effects] for ref in act.refs]
            yield flag
    if layers.uncommitted:
        yield _flag(layers.uncommitted, "medium", "A configuration session was left open with this in it, uncommitted.")


def _flag(acts: list[Act], severity: Weight, message: str, sides: tuple[str, str] = ("before", "after")) -> Flag:
    system = acts[0].system
    names = list(dict.fromkeys(without_fingerprints(spell(system, act.path)) for act in acts))
    found = [it for act in acts for it in act.differences]
    differences = [
        {"subject": without_fingerprints(spell(system, it.path)), sides[0]: shown(it.before), sides[1]: shown(it.after)}
        for it in found[:_MAX_EVIDENCE]
    ]
    values = [value for it in found[:_MAX_EVIDENCE] for value in (*(it.after or ()), it.path[-1]) if len(value) > 4]
    return Flag(
        names[0],
        severity,
        message + (f" With it: {listed(names[1:])}." if names[1:] else ""),
        [ref for act in acts for ref in act.refs],
        {"kind": "config", "count": len(found), "differences": differences},
        [names[0], *(value for value in values if any(map(str.isdigit, value)))],
    )
