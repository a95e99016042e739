"""Differences in a configuration, gathered into acts, each with what in `expect` calls for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from ..._analysis.devices import Difference, names_path, spell
from ..._model.device import ConfigPath, System
from ..._model.expect import Expect, matches
from ..._model.snapshot import Snapshot
from ..changes import Ref
from .systems import Topic, knowledge_of
from .words import words_below, words_in


@dataclass(eq=False)
class Act:
    system: System
    topic: Topic
    expected_by: str | None
    """A key of `expect`."""
    differences: list[Difference] = field(default_factory=list)
    effects: set[Ref] = field(default_factory=set)
    """Changes that it has brought, and that other rules may report in its place."""

    @property
    def refs(self) -> list[Ref]:
        return [("config", spell(self.system, it.path)) for it in self.differences]

    @property
    def path(self) -> ConfigPath:
        """What its differences' paths have in common."""
        columns = zip(*(it.path for it in self.differences), strict=False)
        return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, columns))

    @cached_property
    def words_before(self) -> set[str]:
        item = self.differences[0].item
        return words_in(item.path) | words_below(item.before) if item.before else set()

    @cached_property
    def words_after(self) -> set[str]:
        item = self.differences[0].item
        return words_in(item.path) | words_below(item.after) if item.after else set()

    @cached_property
    def words(self) -> set[str]:
        return self.words_before | self.words_after


def acts_of(system: System, found: Iterable[Difference], expect: Expect, after: Snapshot) -> list[Act]:
    acts: dict[object, Act] = {}
    for difference in found:
        spellings = _spellings(system, difference)
        topic = _topic(system, spellings, difference)
        named = any(names_path(system, expect.config, it) for it in spellings)
        key = "config" if named else _expected_by(topic, difference, expect, after)
        item = difference.item
        identity = item.path, item.after is None, topic.config, key
        acts.setdefault(identity, Act(system, topic, key)).differences.append(difference)
    return list(acts.values())


def _spellings(system: System, difference: Difference) -> list[str]:
    """uci also knows a named section as `@type[...]`."""
    path, section = difference.path, difference.item.after or difference.item.before
    by_type = system == "openwrt" and path[1:] and section and section.values and not section.kind
    typed = [(path[0], f"@{section.values[0]}[{path[1]}]", *path[2:])] if by_type and section else []
    return [spell(system, it) for it in (path, *typed)]


def _topic(system: System, spellings: list[str], difference: Difference) -> Topic:
    top, node = difference.path[0], difference.item.after or difference.item.before
    for topic in knowledge_of(system).topics:
        fits = all(node and node.value_of(name) == value for name, value in topic.having.items())
        if fits and any(names_path(system, topic.config, it) for it in spellings):
            return topic
    # A UCI package has the name of its service.
    return Topic(config=(top,), daemons=(top,) if system == "openwrt" else ())


def _expected_by(topic: Topic, difference: Difference, expect: Expect, after: Snapshot) -> str | None:
    for key in topic.expect:
        globs = getattr(expect, key)
        if "**" in globs or (globs and any(matches(globs, word) for word in _names(topic, difference))):
            return key
    state = after.state
    holders = {
        state.processes[key].name
        for port, listener in state.listeners.items()
        if matches(expect.ports, port)
        for key in listener.processes
    }
    if any(matches(expect.ports, port) for port in topic.ports) or any(matches(topic.daemons, it) for it in holders):
        return "ports"
    for key in ("services", "packages"):
        globs = getattr(expect, key)
        if any(matches(topic.daemons, it) for it in globs) or any(matches(globs, it) for it in topic.daemons):
            return key
    return "paths" if f"/etc/config/{difference.path[0]}" in expect.paths else None


def _names(topic: Topic, difference: Difference) -> set[str]:
    """Whatever a list in `expect` might call the item."""
    item = difference.item
    texts = [*difference.path, *(text for node in item[1:] if node for _, it in node.walk() for text in it.values)]
    if "system" in topic.brings and not topic.shows_in:
        texts.append("hostname" if "host" in difference.path[-1] else "resolver")
    return {*texts, *words_in(texts)}
