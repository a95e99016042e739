"""What differs between two configuration trees, setting by setting."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..._model.device import ConfigPath, Node
from .pairing import out_of_order, pairs

Values = tuple[str, ...]
_ITEM_DEPTH = 2


class Item(NamedTuple):
    """What one act adds, removes or edits: a section, an entry, a rule, an interface."""

    path: ConfigPath
    before: Node | None
    after: Node | None


class Difference(NamedTuple):
    path: ConfigPath
    """As it is after; for what is gone, as it was."""
    before: Values | None
    after: Values | None
    item: Item


def differences(before: Node, after: Node) -> list[Difference]:
    return list(_between(Item((), before, after), Item((), before, after)))


def _between(here: Item, above: Item) -> Iterator[Difference]:
    path, before, after = here
    if before and after:
        before, after = _with_values_like(before, after), _with_values_like(after, before)
    is_branch = any(node and node.children for node in (before, after))
    is_inside = above.before is None or above.after is None
    item = here if len(path) <= _ITEM_DEPTH or (is_branch and not is_inside) else above
    old, new = (tuple(node.values) if node else None for node in (before, after))
    if old != new and (old or new or not is_branch):
        # A node that is there only for its children has no value to show.
        yield Difference(path, old or (None if is_branch else old), new or (None if is_branch else new), item)

    old_children, new_children = (node.children if node else {} for node in (before, after))
    paired = pairs(before, after) if before and after else {}
    kept = set(paired.values())
    for name, child in old_children.items():
        if name not in kept:
            yield from _between(Item((*path, name), child, None), item)
    for name, child in new_children.items():
        earlier = old_children[paired[name]] if name in paired else None
        if child.children or earlier != child:
            yield from _between(Item((*path, name), earlier, child), item)
    yield from _moves(path, old_children, new_children, paired)


def _with_values_like(node: Node, other: Node) -> Node:
    """VyOS's forms do not always tell a value from a name without children. The other side may."""
    as_names = [value for value in node.values if value in other.children and other.children[value].children]
    as_values = [name for name, child in node.children.items() if other.values and child == Node()]
    if node.kind or other.kind or not (as_names or as_values):
        return node
    children = {name: child for name, child in node.children.items() if name not in as_values}
    values = sorted({*node.values, *as_values} - {*as_names})
    return replace(node, values=values, children=children | {name: Node() for name in as_names})


def _moves(
    path: ConfigPath, old: dict[str, Node], new: dict[str, Node], paired: dict[str, str]
) -> Iterator[Difference]:
    old_sequences = _sequences(old)
    for sequence, places in _sequences(new).items():
        earlier = old_sequences.get(sequence, {})
        stayed = {earlier[paired[name]]: name for name in places if paired.get(name) in earlier}
        for place in sorted(out_of_order(list(stayed))):
            name = stayed[place]
            item = Item((*path, name), old[paired[name]], new[name])
            yield Difference(item.path, (f"position {place}",), (f"position {places[name]}",), item)


def _sequences(children: dict[str, Node]) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for name, child in children.items():
        if child.sequence:
            found[child.sequence][name] = len(found[child.sequence])
    return found
