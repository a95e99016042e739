"""What a policy says about a command. Pure."""

from __future__ import annotations

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple, get_args

from ..._model.expect import matches
from ..._model.policy import Action, Policy, PolicyRule
from ..._model.reading import Act, Impact, Reading, is_unknown

STRICTNESS: tuple[Action, ...] = get_args(Action)
CLASS_NAMES: dict[Impact, str] = {"read_only": "read-only", "reversible": "reversible", "high_impact": "high-impact"}

_PATH_KINDS = ("delete_directory", "delete_file", "write_file")


class Ruling(NamedTuple):
    action: Action
    acts: list[Act]
    """Those that are not simply allowed. None is listed for what is opaque."""
    reason: str


def rule_on(policy: Policy, node: str, reading: Reading, hosts: Mapping[str, str]) -> Ruling:
    """`hosts` gives the node behind each name and address."""
    rulings = [_on_act(policy, hosts.get(act.node) if act.node else node, act) for act in reading.acts]
    if reading.opaque:
        rulings.append(_on_opaque(policy, node, reading.opaque[0]))
    restricted = [ruling for ruling in rulings if ruling.action != "allow"]
    action = STRICTNESS[max((STRICTNESS.index(ruling.action) for ruling in restricted), default=0)]
    deciding = [ruling for ruling in restricted if ruling.action == action]
    reasons = list(dict.fromkeys(ruling.reason for ruling in deciding))
    return Ruling(action, [act for ruling in deciding for act in ruling.acts], " ".join(reasons[:5]))


def _on_act(policy: Policy, node: str | None, act: Act) -> Ruling:
    what = f"{act.kind} {act.target}".strip() + (f" on {act.node}" if act.node else "")
    usual: Action = getattr(policy, act.impact)
    ruling = Ruling(usual, [act], f"{what}: it is {CLASS_NAMES[act.impact]}.")
    possible = []
    for number, rule in enumerate(policy.rules, 1):
        fit = _fits(rule, node, act)
        if fit is not False:
            candidate = Ruling(_action_of(policy, rule), [act], f"{what}: {rule.reason or f'rule {number}.'}")
            if fit:
                ruling = candidate
                break
            possible.append(candidate)
    return max([ruling, *possible], key=lambda it: STRICTNESS.index(it.action))


def _on_opaque(policy: Policy, node: str, why: str) -> Ruling:
    for rule in policy.rules:
        whole_node = not (rule.kind or rule.target or rule.program or rule.own is not None)
        if ("opaque" in rule.kind or whole_node) and (not rule.node or matches(rule.node, node)):
            return Ruling(_action_of(policy, rule), [], f"It cannot be read ({why}). {rule.reason or ''}".strip())
    return Ruling(policy.opaque, [], f"It cannot be read ({why}).")


def _action_of(policy: Policy, rule: PolicyRule) -> Action:
    action: Action = rule.action or getattr(policy, rule.impact or "")
    return action


def _fits(rule: PolicyRule, node: str | None, act: Act) -> bool | None:
    """None: it may or may not, so the rule can restrict the act and cannot allow it."""
    if rule.kind and act.kind not in rule.kind:
        return False
    if (rule.program and not matches(rule.program, act.program)) or rule.own not in (None, act.own):
        return False
    on_node = True if not rule.node else None if node is None else matches(rule.node, node)
    on_target = _fits_target(rule, act) if rule.target else True
    return False if False in (on_node, on_target) else on_node and on_target


def _fits_target(rule: PolicyRule, act: Act) -> bool | None:
    globs = [glob.removesuffix(".service") if act.kind.endswith("_service") else glob for glob in rule.target]
    if is_unknown(act.target):
        return None if rule.kind or _is_path(act) == any(glob.startswith("/") for glob in globs) else False
    if matches(globs, act.target):
        return True
    if _is_path(act) and not act.target.startswith("/"):
        return None if any(glob.startswith("/") for glob in globs) else False
    return None if any(_could_reach(act, glob) for glob in globs) else False


def _is_path(act: Act) -> bool:
    return act.kind in _PATH_KINDS


def _could_reach(act: Act, glob: str) -> bool:
    """Through a wildcard of its own, or by deleting a folder above what the rule names."""
    ours, theirs = act.target.rstrip("/").split("/"), glob.split("/")
    for part, pattern in zip(ours, theirs, strict=False):
        if pattern == "**":
            return True
        if not (fnmatchcase(part, pattern) or fnmatchcase(pattern, part)):
            return False
    return len(ours) == len(theirs) or (len(ours) < len(theirs) and act.kind == "delete_directory")
