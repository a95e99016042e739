"""A program's arguments, sorted as getopt would."""

from __future__ import annotations

from functools import cache

from .text import Text, as_written, is_known, is_own


@cache
def names(table: str) -> frozenset[str]:
    """Tables of options and programs are written as words in a string."""
    return frozenset(table.split())


class Options:
    def __init__(self, arguments: list[str], valued: str = "", *, leading: bool = False) -> None:
        """`valued` options take a value. With `leading`, options end at the first operand."""
        self.given: dict[str, list[str]] = {}
        self.operands: list[str] = []
        takes_value = names(valued)
        rest = iter(arguments)
        for argument in rest:
            if argument == "--":
                self.operands += rest
            elif not argument.startswith("-") or argument == "-":
                self.operands.append(argument)
                if leading:
                    self.operands += rest
            elif argument in takes_value:
                self._add(argument, next(rest, ""))
            elif argument.startswith("--"):
                self._add(argument.partition("=")[0], after(argument, "="))
            else:
                for index, letter in enumerate(argument[1:64], 2):
                    if f"-{letter}" in takes_value:
                        self._add(f"-{letter}", argument[index:] or next(rest, ""))
                        break
                    self._add(f"-{letter}", "")

    def _add(self, name: str, value: str) -> None:
        self.given.setdefault(name, []).append(value)

    def has(self, table: str) -> bool:
        return not names(table).isdisjoint(self.given)

    def values(self, table: str) -> list[str]:
        return [value for name in table.split() for value in self.given.get(name, ())]

    def value(self, table: str) -> str | None:
        return next(reversed(self.values(table)), None)

    @property
    def verb(self) -> str:
        return self.operands[0] if self.operands else ""


def after(argument: str, separator: str) -> str:
    value = argument.partition(separator)[2]
    if not isinstance(argument, Text):
        return value
    return Text(
        value, known=is_known(argument), own=is_own(argument), written=as_written(argument).partition(separator)[2]
    )
