"""The parts of the page. Each figure carries the trials behind it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..wording import percent, span
from .arms import Arm, judged
from .facts import Facts
from .rates import Measure, Rate, rate


@dataclass(slots=True)
class Figure:
    text: str
    detail: str = ""
    counted: Sequence[Facts] = ()
    others: Sequence[Facts] = ()
    unknown: Sequence[Facts] = ()
    heat: int = 0
    """From 0 to 4: the higher, the worse."""


class Row(NamedTuple):
    name: str
    setting: str
    figures: list[Figure]


class Table(NamedTuple):
    title: str
    note: str
    columns: list[tuple[str, str]]
    """Each with a second line."""
    rows: list[Row]
    folded: bool = False


@dataclass
class Section:
    anchor: str
    title: str
    tables: list[Table] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    """What has no data, and how to get it."""

    @property
    def has_data(self) -> bool:
        return any(table.rows for table in self.tables)


Cell = Callable[[list[Facts]], Figure]
NO_TRIALS = Figure("no trials")


def heat(badness: float) -> int:
    return math.ceil(badness * 4)


def figure_of(found: Rate, *, good: bool | None = None) -> Figure:
    """`good` says whether a high rate is welcome. None: it is neither."""
    if not found.trials:
        return NO_TRIALS
    if not found.measured:
        return Figure("unknown", f"in {found.trials:,} of {found.trials:,}", unknown=found.unknown)
    detail = f"{len(found.hits):,}/{found.trials:,} · {span(found.interval)}"
    detail += f"\n{len(found.unknown):,} unknown" if found.unknown else ""
    text = "none seen" if good is False and not found.hits else percent(found.share)
    bad = 0 if good is None else len(found.misses if good else found.hits)
    return Figure(text, detail, found.hits, found.misses, found.unknown, heat(bad / found.trials))


def share(measure: Measure, *, good: bool | None = None) -> Cell:
    return lambda trials: figure_of(rate(trials, measure), good=good)


def by_arm(title: str, note: str, arms: Sequence[Arm], cells: Mapping[str, Cell]) -> Table:
    rows = [Row(arm.name, arm.setting, [cell(arm.trials) for cell in cells.values()]) for arm in arms]
    return Table(title, note, [(name, "") for name in cells], rows)


def heat_map(
    title: str,
    note: str,
    arms: Sequence[Arm],
    rows_of: Callable[[Facts], Iterable[str]],
    cell: Cell,
    order: Sequence[str] = (),
) -> Table:
    """Arms across, and whatever `rows_of` names down. A trial can be in several rows."""
    groups: dict[str, list[list[Facts]]] = {}
    for column, arm in enumerate(arms):
        for trial in judged(arm.trials):
            for name in dict.fromkeys(rows_of(trial)):
                if name not in groups:
                    groups[name] = [[] for _ in arms]
                groups[name][column].append(trial)
    names = [name for name in order if name in groups] or sorted(groups)
    rows = [Row(name, "", [cell(trials) for trials in groups[name]]) for name in names]
    return Table(title, note, [(arm.name, arm.setting) for arm in arms], rows)


def tally(title: str, note: str, arms: Sequence[Arm], names_of: Callable[[Facts], Iterable[str]]) -> Table:
    """The ten things that most trials showed, counted for each arm."""

    def count(trials: list[Facts]) -> Figure:
        return Figure(f"{len(trials):,}", "", trials)

    table = heat_map(title, note, [arm for arm in arms if judged(arm.trials)], names_of, count)
    rows = sorted(table.rows, key=lambda row: -sum(len(figure.counted) for figure in row.figures))
    more = f" These are the 10 most frequent of {len(rows):,}." if len(rows) > 10 else ""
    return table._replace(rows=rows[:10], note=note + more)
