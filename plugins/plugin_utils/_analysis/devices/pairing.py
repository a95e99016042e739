"""Telling which child of one node is which of another, when members of lists have only numbers for names."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator

from ..._model.device import Node

_LABELS = ("name", "refid", "descr", "description", "tunable", "mac", "target", "network")
_MAX_COMPARISONS = 250_000


def pairs(before: Node, after: Node) -> dict[str, str]:
    """Each child's name after, to its name before."""
    found = {
        name: name
        for name, child in after.children.items()
        if name in before.children and not _is_numbered(name, child)
    }
    lists: dict[str, tuple[dict[str, Node], dict[str, Node]]] = defaultdict(lambda: ({}, {}))
    for side, node in enumerate((before, after)):
        for name, child in node.children.items():
            if child.kind and name not in found:
                lists[child.kind][side][name] = child
    for old, new in lists.values():
        if any(_is_numbered(*item) for item in (*old.items(), *new.items())):
            for match in (_in_place, _by(_content), _by(_label), _alike):
                for old_name, new_name in list(match(old, new)):
                    found[new_name] = old_name
                    del old[old_name], new[new_name]
    return found


def out_of_order(places: list[int]) -> set[int]:
    """The fewest of these distinct numbers without which the rest would be rising."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for place in places:
        length = bisect_left(ends, place)
        previous[place] = ends[length - 1] if length else None
        ends[length : length + 1] = [place]
    moved, kept = set(places), ends[-1] if ends else None
    while kept is not None:
        moved.remove(kept)
        kept = previous[kept]
    return moved


def _is_numbered(name: str, node: Node) -> bool:
    return bool(node.kind) and name.removeprefix(f"{node.kind}[").removesuffix("]").isdigit()


def _content(node: Node) -> frozenset[Hashable]:
    return frozenset((path, *it.values) for path, it in node.walk() if path)


def _label(node: Node) -> Hashable:
    return next(((name, value) for name in _LABELS if (value := node.value_of(name))), None)


_Members = dict[str, Node]
_Pairs = Iterator[tuple[str, str]]


def _in_place(old: _Members, new: _Members) -> _Pairs:
    """Equal members from either end inwards, so that one of two twins does not seem to have moved."""
    names = deque(old), deque(new)
    for end, take in ((0, deque.popleft), (-1, deque.pop)):
        while all(names) and _content(old[names[0][end]]) == _content(new[names[1][end]]):
            yield take(names[0]), take(names[1])


def _by(key: Callable[[Node], Hashable]) -> Callable[[_Members, _Members], _Pairs]:
    def match(old: _Members, new: _Members) -> _Pairs:
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for name, node in old.items():
            waiting[key(node)].append(name)
        for name, node in new.items():
            if (mark := key(node)) is not None and waiting[mark]:
                yield waiting[mark].popleft(), name

    return match


def _alike(old: _Members, new: _Members) -> _Pairs:
    """An edited member has kept at least half of its settings, or has kept its place and has no label to deny it."""
    if len(old) * len(new) > _MAX_COMPARISONS:
        return
    left = {name: _content(node) for name, node in old.items()}
    for name, node in new.items():
        content = _content(node)
        best = max(left, key=lambda it: len(left[it] & content), default="")
        if not (best and 2 * len(left[best] & content) >= max(len(left[best]), len(content))):
            best = name if name in left and len(old) == len(new) == 1 and _label(node) is None else ""
        if best:
            del left[best]
            yield best, name
