"""From words to arguments, as far as the text says what they are."""

from __future__ import annotations

import re
from collections.abc import Callable

from . import limits
from .findings import Findings
from .flow import Flow
from .scope import Scope
from .shell.tree import Literal, Part, Statement, Substitution, Variable, Word
from .text import PENDING, Text, as_written, is_known, is_own, joined

_BRACES = re.compile(r"\{([^{},\s]*+(?>(?:,[^{},\s]*+)+))\}")
_COMMAND = re.compile(r"[$<]\(|`")


class Expander:
    def __init__(self, findings: Findings, scope: Scope, run: Callable[[Statement], str | None]) -> None:
        self.findings, self.scope, self.run = findings, scope, run

    def string(self, word: Word) -> str:
        return joined([self._value(part) for part in word])

    def fields(self, word: Word) -> list[str]:
        first = word[0] if len(word) == 1 else None
        if isinstance(first, Literal) and (first.quoted or "{" not in first.text):
            return [first.text]
        if isinstance(first, Variable) and first.name in ("@", "*") and self.scope.arguments is not None:
            return self.scope.arguments
        value = self.string(word)
        if any(isinstance(part, Literal) and not part.quoted and "," in part.text for part in word):
            self.findings.spend(characters=len(value) * min(value.count(","), limits.LOOP_VALUES))
            return _alternatives(value)
        splits = any(not isinstance(part, Literal) and not part.quoted for part in word)
        is_array = isinstance(first, Variable) and "[@]" in first.source
        if (is_array or (splits and not any(part.quoted for part in word))) and not _COMMAND.search(value):
            fields = value.split()
            if len(fields) != 1:
                self.findings.spend(steps=len(fields) // 10)
                return [Text(field, known=is_known(value) or "$" not in field, own=is_own(value)) for field in fields]
        return [value]

    def _value(self, part: Part) -> str:
        if isinstance(part, Literal):
            value = part.text
        elif isinstance(part, Variable):
            value = self._variable(part)
        else:
            value = self._substitution(part)
        self.findings.spend(characters=len(value))
        return value

    def _variable(self, part: Variable) -> str:
        name, arguments = part.name, self.scope.arguments
        value = self.scope.variables.get(name)
        if arguments is not None and name in ("@", "*"):
            value = joined(arguments, " ")
        elif arguments is not None and len(name) == 1 and name in "123456789":
            value = arguments[int(name) - 1] if int(name) <= len(arguments) else ""
        elif name == "PWD" and self.scope.folder:
            value = self.scope.folder
        if not value and part.default is not None:
            value = part.default
        if value is None:
            return Text(part.source, known=False, own=name == "!")
        written = as_written(value) if "://" in value else part.source
        return Text(value, known=is_known(value), own=is_own(value), written=written)

    def _substitution(self, part: Substitution) -> str:
        with self.findings.capturing() as printed:
            output = self.run(part.body)
        self.findings.substituted[part.source] = [source.name for source in printed if source.kind == "url"]
        if part.source.startswith("<("):
            Flow(self.findings, self.scope, "sh").send(printed, part.source)
            self.findings.lessons[self.scope.file_key("content", self.scope.path(part.source))] = output
            return part.source
        if output is None or output is PENDING or part.computed or is_own(output):
            return Text(part.source, known=False, own=output is not None and is_own(output))
        value = output.rstrip("\n")
        return Text(value, known=is_known(output), written=value if "://" in value else part.source)


def _alternatives(value: str) -> list[str]:
    match = _BRACES.search(value)
    if not match or match[1].count(",") >= limits.LOOP_VALUES:
        return [value]
    start, end = value[: match.start()], value[match.end() :]
    return [Text(start + choice + end, known=is_known(value), own=is_own(value)) for choice in match[1].split(",")]
