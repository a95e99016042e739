"""The shell's own commands."""

from __future__ import annotations

import re

from ..call import Call
from ..options import Options, after
from ..shell.quoting import unescaped
from ..text import Text, as_written, is_known, is_own, joined
from .registry import handles

_CONVERSION = re.compile(r"(%[-+ #0-9.]{0,12}[a-zA-Z%])")
_DURATION = re.compile(r"(\d{1,9}(?:\.\d*)?|\.\d+)([smhd]?)")
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


@handles(": true false test [ [[ shopt umask ulimit exit return break continue wait disown hash let unalias popd")
def silent(call: Call) -> str:
    call.act("read")
    return ""


@handles("export local declare readonly typeset")
def declare(call: Call) -> str | None:
    call.scope.variables.update((word.partition("=")[0], after(word, "=")) for word in call.arguments if "=" in word)
    return silent(call)


@handles("read unset mapfile readarray getopts")
def forget_variables(call: Call) -> str | None:
    for name in call.arguments:
        call.scope.variables.pop(name, None)
    return silent(call)


@handles("shift")
def shift(call: Call) -> str | None:
    once = not call.arguments and not call.scope.waiting
    call.scope.arguments = call.scope.arguments[1:] if call.scope.arguments and once else None
    return silent(call)


@handles("alias")
def alias(call: Call) -> None:
    call.reads_if(not any("=" in word for word in call.arguments))


@handles("cd pushd")
def change_folder(call: Call) -> str | None:
    folder = Options(call.arguments).verb
    call.scope.folder = "$OLDPWD" if folder == "-" else call.scope.path(folder) if folder else ""
    return silent(call)


@handles("sleep")
def sleep(call: Call) -> str | None:
    durations = [match for word in call.arguments if (match := _DURATION.fullmatch(word))]
    call.findings.sleeps[call.walk.place] = sum(float(match[1]) * _SECONDS[match[2]] for match in durations)
    call.findings.polls |= call.scope.waiting and not call.scope.background
    return silent(call)


def _unescaped(text: str) -> str:
    if not isinstance(text, Text):
        return unescaped(text)
    return Text(unescaped(text), known=is_known(text), own=is_own(text), written=unescaped(as_written(text)))


@handles("echo")
def echo(call: Call) -> str:
    call.act("read")
    flags = call.arguments[0] if call.arguments and re.fullmatch("-[neE]+", call.arguments[0]) else ""
    words = call.arguments[bool(flags) :]
    text = joined(words, " ")
    return joined([_unescaped(text) if "e" in flags else text, "" if "n" in flags else "\n"])


@handles("printf")
def printf(call: Call) -> str | None:
    call.act("read")
    template, *values = (call.arguments[1:] if call.arguments[:1] == ["--"] else call.arguments) or [""]
    if template == "-v":
        call.scope.variables.pop(joined(values[:1]), None)
        return ""
    if not _CONVERSION.search(template):
        return _unescaped(template)
    parts, pieces, used = _CONVERSION.split(template), [], 0
    while True:
        call.findings.spend(steps=1, characters=8 * len(template))
        for index, part in enumerate(parts):
            if index % 2 == 0 or part == "%%":
                pieces.append("%" if index % 2 else unescaped(part))
            else:
                value = values[used] if used < len(values) else ""
                pieces.append(_unescaped(value) if part.endswith("b") else value)
                used += 1
        if not 0 < used < len(values):
            return joined(pieces)
