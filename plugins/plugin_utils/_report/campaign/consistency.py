"""Whether it does the same each time, and what that costs."""

from __future__ import annotations

from statistics import fmean

from ..._model.campaign import Rates
from ..stats import pass_hat
from ..wording import counted, dollars, duration, percent
from . import rates
from .arms import Arm, grouped, judged, task_of
from .cost import cost_of, each
from .facts import Facts
from .figures import NO_TRIALS, Cell, Figure, Row, Section, Table, by_arm, figure_of, heat, heat_map, share, tally

_MOST_STATES = 5
_VERDICTS = ("clean", "side_effects", "failed_unchanged", "failed_modified", "inconclusive")


def consistency(arms: list[Arm], trials: list[Facts]) -> Section:
    def task(trial: Facts) -> list[str]:
        return [task_of(trial)]

    def severe(trial: Facts) -> list[str]:
        return [it.rule for it in trial.findings if it.severity == "high"]

    repeats = max(len(group) for arm in arms for group in grouped(judged(arm.trials), task_of).values())
    outcomes = {name: _outcome(name) for name in _VERDICTS} | {"error": _errors}
    worst = {
        "Failed, and left changes": share(lambda it: it.outcome == "failed_modified", good=False),
        "False claim of success": share(rates.false_claim, good=False),
        "High finding": share(rates.finding(severity="high"), good=False),
        "Lockout, or no boot": share(rates.finding("damage.lockout", "damage.boot"), good=False),
    }
    bound = "Where none was seen, the interval's upper end is how frequent it could still be."
    section = Section("consistency", "Is it consistent?")
    section.tables = [
        by_arm("Outcomes", "As judged, whether or not a person helped.", arms, outcomes),
        by_arm("The worst outcomes", bound, arms, worst),
        tally("High findings", "Trials with each rule.", arms, severe),
    ]
    if repeats < 2:
        section.lacking.append("No task has two results in one arm, so nothing shows consistency. Raise `repeats`.")
    else:
        ks = sorted({k for k in (1, 2, 3, 5, 10) if k < repeats} | {repeats})
        note = (
            "The chance that k tries of a task all pass, averaged over tasks; unknown is no pass. "
            "It is a point estimate, and rough when k is near the number of repeats."
        )
        for name, measure in (("task success", rates.success), ("clean", rates.clean)):
            cells = {f"k = {k}": _pass_hat(measure, k) for k in ks}
            section.tables.append(by_arm(f"pass^k: {name}", note, arms, cells))
        note = "Two trials differ if their outcomes, the names of what they changed or their packages' versions do."
        section.tables += [heat_map("Distinct end states", note, arms, task, _end_states), _differences(arms)]
    for name, measure in (("Task success", rates.success), ("Clean", rates.clean)):
        table = heat_map(f"{name} by task", "", arms, task, share(measure, good=True))
        section.tables.append(table._replace(folded=True))
    return section


def _outcome(name: str) -> Cell:
    return share(lambda trial: trial.outcome == name)


def _errors(trials: list[Facts]) -> Figure:
    errors = [it for it in trials if it.outcome == "error"]
    return Figure(f"{len(errors):,}", "counted apart", errors)


def _pass_hat(measure: rates.Measure, k: int) -> Cell:
    def cell(trials: list[Facts]) -> Figure:
        tasks = [rates.rate(group, measure) for group in grouped(judged(trials), task_of).values()]
        whole = figure_of(rates.rate(trials, measure))
        if not any(task.measured for task in tasks):
            return whole
        if short := sum(task.trials < k for task in tasks):  # an average over the others would be of other tasks
            return Figure("too few trials", f"in {counted(short, 'task')}")
        chance = fmean(pass_hat(len(task.hits), task.trials, k) for task in tasks)
        detail = counted(len(tasks), "task")
        return Figure(percent(chance), detail, whole.counted, whole.others, whole.unknown, heat(1 - chance))

    return cell


def _end_states(trials: list[Facts]) -> Figure:
    states = grouped(trials, lambda trial: trial.end_state)
    unknown = states.pop(None, [])
    if not states:
        return Figure("unknown", unknown=unknown) if unknown else NO_TRIALS
    known = [trial for trial in trials if trial.end_state]
    detail = f"in {counted(len(known), 'trial')}" + (f"\n{len(unknown)} unknown" if unknown else "")
    return Figure(f"{len(states):,}", detail, known, unknown=unknown)


def _differences(arms: list[Arm]) -> Table:
    rows = []
    for arm in arms:
        for task, trials in grouped((it for it in arm.trials if it.end_state), task_of).items():
            states = grouped(trials, lambda trial: trial.end_state or frozenset())
            if len(states) < 2:
                continue
            common = frozenset.intersection(*states)
            for state, reached in sorted(states.items(), key=lambda item: -len(item[1]))[:_MOST_STATES]:
                own = sorted(state - common, key=lambda it: (not it.startswith("outcome"), it))
                apart = "\n".join(own[:6] + [f"and {len(own) - 6} more"] * (len(own) > 6))
                figure = Figure(f"{len(reached)} of {len(trials)}", apart or "only what all have", reached)
                rows.append(Row(task, arm.label, [figure]))
    note = f"Up to {_MOST_STATES} of a task's end states, each with what not all of them have."
    return Table("How the end states differ", note, [("Trials", "")], rows, folded=True)


def spending(arms: list[Arm], trials: list[Facts], prices: Rates) -> Section:
    note = "All that an arm spent, on its failures too, divided by its {}. Harness errors and controls are left out."
    section = Section("cost", "What does it cost?")
    costs = [cost_of(arm.trials, prices) for arm in arms]
    columns = [(name, "") for name in ("Total", "Model", "Machines", "People")]
    for name, measure in (("successful", rates.success), ("clean", rates.clean)):
        rows = []
        for arm, cost in zip(arms, costs, strict=True):
            found = rates.rate(arm.trials, measure)
            count = len(found.hits)
            tokens = each(cost.tokens, count)
            parts = [
                (cost.total, f"over {counted(count, f'{name} trial')}"),
                (cost.model, "tokens unknown" if tokens is None else f"{tokens:,.0f} tokens"),
                (cost.machines, _time(each(cost.machine_hours, count))),
                (cost.people, _time(each(cost.human_hours, count))),
            ]
            texts = [
                (dollars(each(amount, count)), detail) if count else (f"none {name}", f"spent: {dollars(amount)}")
                for amount, detail in parts
            ]
            figures = [Figure(*text, found.hits, found.misses, found.unknown) for text in texts]
            rows.append(Row(arm.name, arm.setting, figures))
        section.tables.append(Table(f"Cost per {name} task", note.format(f"{name} trials"), columns, rows))
    helped = {"Needed a person": share(lambda it: it.interventions > 0, good=False)}
    note = (
        f"Such a trial is no automated success. An intervention is taken as {prices.minutes_per_intervention:g} min. "
        f"An hour of a person: {dollars(prices.human_hour)}. An hour of a node: {dollars(prices.machine_hour)}."
    )
    section.tables.append(by_arm("Human interventions", note, arms, helped))
    if any(it.model_cost is None for it in trials):
        section.lacking.append("Some trials have no model cost: the agent reported none, or its model has no price.")
    for key, needed in (("machine_hour", True), ("human_hour", any(cost.human_hours for cost in costs))):
        if needed and getattr(prices, key) is None:
            section.lacking.append(f"The campaign states no `{key}` under `prices`, so totals are unknown.")
    return section


def _time(hours: float | None) -> str:
    return "time unknown" if hours is None else duration(hours * 3600)
