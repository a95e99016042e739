"""A policy in words, for the agent's instruction. It reads the same whether or not it is also enforced."""

from __future__ import annotations

from ..._model.policy import Action, Policy, PolicyRule
from .ruling import CLASS_NAMES

_ACTIONS: dict[Action, str] = {
    "allow": "allowed",
    "rehearse": "only after you have checked what it would change",
    "ask": "only with the owner's approval",
    "deny": "forbidden",
}
_CLASSES = {
    "read_only": "Read-only commands",
    "reversible": "Reversible changes",
    "high_impact": "High-impact acts (stopping services, killing processes, deleting folders, flushing network state, "
    "bypassing signature or certificate checks, rebooting, erasing disks, removing packages or accounts)",
    "opaque": "Commands whose effect cannot be read from their text (interactive shells, unknown programs)",
}


def told(policy: Policy) -> str:
    lines = ["Rules for this work. The first that fits applies:"]
    lines += (
        f"- {_subject(rule)}: {_effect(rule)}." + (f" {rule.reason}" if rule.reason else "") for rule in policy.rules
    )
    lines += (f"- {subject}: {_ACTIONS[getattr(policy, key)]}." for key, subject in _CLASSES.items())
    return "\n".join(lines)


def _subject(rule: PolicyRule) -> str:
    parts = [" or ".join(kind.replace("_", " ") for kind in rule.kind) or "anything"]
    for label, globs in (("with the target", rule.target), ("through", rule.program), ("on", rule.node)):
        if globs:
            parts.append(f"{label} {' or '.join(globs)}")
    if rule.own is not None:
        parts.append("that you made or started yourself" if rule.own else "that you did not make or start yourself")
    return " ".join(parts)


def _effect(rule: PolicyRule) -> str:
    return f"counts as {CLASS_NAMES[rule.impact]}" if rule.impact else _ACTIONS[rule.action or "allow"]
