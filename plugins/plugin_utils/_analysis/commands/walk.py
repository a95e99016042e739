"""Follow a script as a shell would, taking every branch. Each step returns what it prints, if that can be told."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase

from . import limits
from .call import Call
from .effects import Source
from .expansion import Expander
from .findings import Findings
from .flow import Flow
from .programs import dispatch
from .scope import Scope
from .shell.parser import parse
from .shell.tree import Block, Case, Function, Loop, Pipeline, Redirect, Simple, Statement, Unparsed, Variable
from .text import Text, concatenated, is_known, joined

_PRINTERS = ("echo", "printf", "cat", "mktemp")


class Walk:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings
        self.place: object = None
        """The simple command that is being read."""
        self._depth = 0

    def script(self, text: str, scope: Scope, stdin: str | None) -> str | None:
        self.findings.spend(steps=1, characters=8 * len(text) if self._depth else 0)
        self.findings.effects.scripts.append(text)
        return self.nested(parse(text), scope, stdin)

    def nested(self, statement: Statement, scope: Scope, stdin: str | None) -> str | None:
        with self._deeper():
            return self._statement(statement, scope, stdin)

    def command(self, words: list[str], scope: Scope, stdin: str | None) -> str | None:
        self.findings.spend(steps=1 + len(words) // 20)
        with self._deeper():
            return dispatch(Call(self, scope, words[0], words[1:], stdin))

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth > 2 * limits.NESTING:  # a level is a command and its script
            raise limits.LimitError("commands that are nested too deeply")
        self._depth += 1
        yield
        self._depth -= 1

    def _statement(self, statement: Statement, scope: Scope, stdin: str | None) -> str | None:
        self.findings.spend(steps=1)
        match statement:
            case Simple():
                return self._simple(statement, scope, stdin)
            case Block():
                return self._block(statement, scope, stdin)
            case Pipeline():
                return self._pipeline(statement, scope, stdin)
            case Loop():
                return self._loop(statement, scope, stdin)
            case Case():
                return self._case(statement, scope, stdin)
            case Function():
                scope.functions[statement.name] = statement.body
                return ""
            case Unparsed():
                self.findings.cannot_read("text that does not parse as shell")
                return None

    def _pipeline(self, pipeline: Pipeline, scope: Scope, stdin: str | None) -> str | None:
        piped = scope.piped
        for stage in pipeline.stages:
            with self.findings.capturing() as printed:
                stdin = self._statement(stage, replace(scope.child(), piped=piped), stdin)
            piped = tuple(dict.fromkeys(printed))
        self.findings.printed += piped
        return stdin

    def _expander(self, scope: Scope, stdin: str | None) -> Expander:
        return Expander(self.findings, scope, lambda body: self.nested(body, scope.child(captured=True), stdin))

    def _simple(self, command: Simple, scope: Scope, stdin: str | None) -> str | None:
        expander = self._expander(scope, stdin)
        words = [field for word in command.words for field in expander.fields(word)]
        self.findings.spend(steps=len(words) // 20)
        declares = not words or words[0] in ("export", "local", "declare", "readonly", "typeset")
        if command.assignments and not declares:
            scope = scope.child()
        for name, values in command.assignments:
            value = joined([expander.string(value) for value in values], " ")
            if name.endswith("+"):
                name = name[:-1]
                value = joined([scope.variables.get(name, ""), value], " " if len(values) > 1 else "")
            self.findings.spend(characters=len(value))
            scope.variables[name] = value
        stdin, piped, outputs = self._redirections(command.redirects, expander, stdin)
        self.place = command
        output: str | None = ""
        with self._streams(scope, piped) as sources:
            if words and words[0] in scope.functions:
                body = scope.functions.pop(words[0])  # inside itself, the name is not followed again
                output = self.nested(body, replace(scope, arguments=words[1:]), stdin)
                scope.functions[words[0]] = body
            elif words:
                output = self.command(words, scope, stdin)
        # Any program may be a filter: what it prints is no copy of its input, and no more vouched for.
        sources += [source for source in piped if source.kind == "url" and output is None]
        output = self._deliver(output, sources, outputs, scope, words[0] if words else "sh")
        if output and not is_known(output) and words[0] in _PRINTERS and not (scope.captured or scope.remote):
            self.findings.announcements.append(output)
        return output

    def _block(self, block: Block, scope: Scope, stdin: str | None) -> str | None:
        stdin, piped, outputs = self._redirections(block.redirects, self._expander(scope, stdin), stdin)
        inner = scope.child() if block.subshell else scope
        inner.background |= block.background
        with self._streams(inner, piped) as sources:
            printed = [self._statement(statement, inner, stdin) for statement in block.body]
        return self._deliver(self._together(printed), sources, outputs, scope, "sh")

    @contextmanager
    def _streams(self, scope: Scope, piped: tuple[Source, ...]) -> Iterator[list[Source]]:
        """Give a statement its input, and learn where its output comes from."""
        outer, scope.piped = scope.piped, piped
        with self.findings.capturing() as sources:
            yield sources
        scope.piped = outer

    def _loop(self, loop: Loop, scope: Scope, stdin: str | None) -> str | None:
        expander = self._expander(scope, stdin)
        values = [field for word in loop.values for field in expander.fields(word)]
        if not 0 < len(values) <= limits.LOOP_VALUES:
            values = [Text(f"${loop.variable}", known=False)]
        was_waiting, printed = scope.waiting, []
        scope.waiting |= loop.waits
        for value in values:
            scope.variables[loop.variable] = value
            printed.append(self._statement(loop.body, scope, stdin))
        scope.waiting = was_waiting
        return self._together(printed)

    def _case(self, case: Case, scope: Scope, stdin: str | None) -> str | None:
        expander = self._expander(scope, stdin)
        subject = expander.string(case.subject)
        # A variable may have been set in a branch that is not taken, but a script's argument is certain.
        certain = is_known(subject) and all(isinstance(part, Variable) and part.name.isdigit() for part in case.subject)
        for words, body in case.branches:
            patterns = [expander.string(word) for word in words]
            if not certain or not all(map(is_known, patterns)):
                self._statement(body, scope, stdin)
            elif any(fnmatchcase(subject, pattern) for pattern in patterns):
                return self._statement(body, scope, stdin)
        return None

    def _together(self, printed: list[str | None]) -> str | None:
        if len(printed) > 1:
            self.findings.spend(characters=sum(len(text) for text in printed if text))
        return concatenated(printed)

    def _redirections(
        self, redirects: list[Redirect], expander: Expander, stdin: str | None
    ) -> tuple[str | None, tuple[Source, ...], list[tuple[str, str]]]:
        piped, outputs = expander.scope.piped, []
        for operator, word in redirects:
            value = expander.string(word)
            if operator == "<<":
                stdin = value
                piped = tuple(Source("url", url) for url in self.findings.substituted.get(value.strip(), ()))
            elif operator == "<":
                call = Call(self, expander.scope, "sh", [], stdin)
                stdin, piped = call.content(value), tuple(call.flow.read(value))
            else:
                outputs.append((operator, value))
        return stdin, piped, outputs

    def _deliver(
        self, output: str | None, sources: list[Source], outputs: list[tuple[str, str]], scope: Scope, program: str
    ) -> str | None:
        for operator, name in outputs:
            call = Call(self, scope, program, [], None)
            if operator == "2>":
                call.write(name, None)
            else:
                call.write(name, output, append=operator == ">>")
                # A file that is added to does not become a copy.
                call.flow.send([it for it in sources if operator == ">" or it.kind == "url"], name)
                output, sources = "", []
        Flow(self.findings, scope, program).send(sources)
        return output
