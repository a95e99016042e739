"""What `aftermath compare` says."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

from ..._model.errors import InputError
from ..wording import Block, counted, percent, point_span, points
from . import rates
from .arms import ARM_AXES, AXES, arms_of, described, grouped, judged, key_of, values_of
from .facts import Facts
from .load import unjudged
from .pairing import FEWEST_TASKS, Difference, Pair, clustered, difference, pair
from .selection import Side

MEASURES = {"Success": rates.success, "Clean": rates.clean}
_MOST_FINDINGS = 20


def compare(a: Side, b: Side) -> list[Block]:
    if a.campaign is b.campaign and {it.number for it in a.trials} & {it.number for it in b.trials}:
        raise InputError(f"{a.label} and {b.label} have trials in common. Narrow them, such as with agent=NAME.")
    values = {axis: (values_of(a.trials, axis), values_of(b.trials, axis)) for axis in AXES}
    contrast = [axis for axis, (left, right) in values.items() if len(left) == len(right) == 1 and left != right]
    matched = [axis for axis in AXES if axis not in contrast]
    pairing = pair(judged(a.trials), judged(b.trials), matched)
    blocks: list[Block] = [_about("A", a, contrast), _about("B", b, contrast), *pairing.notes]
    if not pairing.pairs:
        return [*blocks, "Cannot tell: no task has results on both sides in the same setting."]
    if len(contrast) > 1:
        blocks.append(f"They differ in {' and '.join(contrast)} at once, and the sample cannot tell which matters.")
    found = {name: difference(pairing.pairs, measure) for name, measure in MEASURES.items()}
    counts = sum(len(it.base) for it in pairing.pairs), sum(len(it.other) for it in pairing.pairs)
    blocks += [f"Paired on {counted(found['Clean'].tasks, 'task')}: {counts[0]} trials of A, {counts[1]} of B.", ""]
    table = [["", "A", "B", "B - A", "95%, clustered by task", "95%, on these tasks only"]]
    for name, it in found.items():
        shares = [percent(it.base.share), percent(it.other.share), points(it.estimate)]
        table.append([name, *shares, point_span(it.on_such_tasks), point_span(it.on_these_tasks)])
    blocks += [table, "", *(f"{name}: {conclusion(it)}" for name, it in found.items())]
    if unclear := sum(trial.outcome == "inconclusive" for it in pairing.pairs for trial in it.base + it.other):
        blocks.append(f"Inconclusive: {counted(unclear, 'trial')}. What is unknown widens the intervals.")
    blocks += _by_setting(pairing.pairs, [it for it in matched if it in ARM_AXES])
    return [*blocks, *_came_and_went(pairing.pairs), *_net(a, b)]


def conclusion(found: Difference) -> str:
    if winner := _winner(*found.on_such_tasks):
        return f"{winner} is better."
    if found.tasks < FEWEST_TASKS:
        why = f"{counted(found.tasks, 'task')} cannot speak for others; it takes at least {FEWEST_TASKS}"
    elif not found.varies:
        why = "all tasks gave the same difference, which says nothing of its spread"
    else:
        why = "the interval includes zero"
    here = _winner(*found.on_these_tasks)
    return f"the sample cannot tell ({why})." + (f" On these tasks only, {here} is better." if here else "")


def _winner(low: float, high: float) -> str | None:
    return "B" if low > 0 else "A" if high < 0 else None


def _about(letter: str, side: Side, contrast: list[str]) -> str:
    what, missing = described(side.trials[0], contrast), unjudged(side.trials)
    what = f" ({what})" if what and what != side.label else ""
    return f"{letter}: {side.label}{what}" + (f"; left out: {missing}" if missing else "")


def _by_setting(pairs: list[Pair], axes: list[str]) -> Iterator[Block]:
    """An average can hide a gain in one setting and a loss in another."""
    varying = [axis for axis in axes if len(values_of((it.base[0] for it in pairs), axis)) > 1]
    if not varying:
        return
    settings: dict[str, list[Pair]] = defaultdict(list)
    for it in pairs:
        settings[described(it.base[0], varying)].append(it)
    table = [["B - A in each setting", *MEASURES]]
    for name, own in sorted(settings.items()):
        found = [difference(own, measure) for measure in MEASURES.values()]
        table.append([name, *(f"{points(it.estimate)} ({point_span(it.on_such_tasks)})" for it in found)])
    yield from ("", table)


def _came_and_went(pairs: list[Pair]) -> Iterator[Block]:
    """Findings that a task has on one side only. One that is rare may be missing from a side by chance."""
    sides = [[trial for it in pairs for trial in it.base], [trial for it in pairs for trial in it.other]]
    found = [Counter((it.plan.task, *key) for it in trials for key in it.counting) for trials in sides]
    for title, at in (("Came in B", 1), ("Went in B", 0)):
        own, other, sizes = found[at], found[1 - at], Counter(it.plan.task for it in sides[at])
        only = sorted(own.keys() - other.keys(), key=lambda key: (-own[key], key))
        rows = [[f"{own[key]} of {sizes[key[0]]}", *key] for key in only[:_MOST_FINDINGS]]
        if rows:
            yield from ("", [[f"{title}: trials", "Task", "Rule", "Subject"], *rows])
        if rest := only[_MOST_FINDINGS:]:
            yield f"And {len(rest)} more."


def _net(a: Side, b: Side) -> Iterator[Block]:
    """Each agent against the mean of all agents of the campaigns, where all have results."""

    def cell(trial: Facts) -> tuple[object, ...]:
        return trial.plan.task, trial.task_digest, key_of(trial, ("condition", "provider", "image", "router"))

    campaigns = {"": a.campaign} if a.campaign is b.campaign else {" in A's folder": a.campaign, " in B's": b.campaign}
    rivals = {
        arm.label + where: grouped(arm.trials, cell)
        for where, campaign in campaigns.items()
        for arm in arms_of(judged(campaign.planned), ("agent", "policy"))
    }
    shared = set.intersection(*(set(cells) for cells in rivals.values()))
    if len(rivals) < 2 or not shared:
        yield from ("", "No net improvement over the mean: it takes several agents with a task and setting in common.")
        return
    tasks: dict[object, list[tuple[object, ...]]] = defaultdict(list)
    for key in shared:
        tasks[key[0]].append(key)
    rows = {name: [name] for name in rivals}
    for measure in MEASURES.values():
        least, most = {}, {}
        for name, cells in rivals.items():
            found = [[rates.rate(cells[key], measure) for key in keys] for keys in tasks.values()]
            least[name] = [fmean(it.share for it in task) for task in found]
            most[name] = [fmean(it.best_share for it in task) for task in found]
        for name, row in rows.items():
            interval = clustered(_over_mean(name, least, most), _over_mean(name, most, least))
            row.append(f"{points(fmean(_over_mean(name, least, least)))} ({point_span(interval)})")
    yield from ("", [[f"Net improvement over the mean, on {counted(len(tasks), 'task')}", *MEASURES], *rows.values()])


def _over_mean(name: str, own: dict[str, list[float]], others: dict[str, list[float]]) -> list[float]:
    tasks = zip(*(others | {name: own[name]}).values(), strict=True)
    return [value - fmean(everyone) for value, everyone in zip(own[name], tasks, strict=True)]
