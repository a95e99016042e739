"""Programs that run a program: shells, whose scripts are read, and other languages, which are opaque."""

from __future__ import annotations

from .. import ansiballz
from ..call import Call
from ..modules import run_module
from ..options import Options, names
from ..scope import Scope
from ..text import PENDING, joined
from .downloads import fetch_in_program
from .registry import handles

_SHELLS = "sh bash dash ash ksh zsh mksh vbash rbash csh tcsh fish"
_LIBRARIES = (
    "/etc/os-release",
    "/etc/profile",
    "/etc/environment",
    "/lib/",
    "/usr/lib/",
    "/usr/share/",
    "/etc/rc.subr",
)
_APPLIANCE_LIBRARIES = ("/opt/vyatta/", "/etc/openwrt_release", "/etc/bash_completion", "/etc/lsb-release")
_HARMLESS_PYTHON = {"json.tool": "read", "py_compile": "run", "venv": "run", "http.server": "run", "ensurepip": "run"}


def _script(call: Call, text: str | None, origin: str, scope: Scope, stdin: str | None) -> str | None:
    if text is PENDING:
        call.findings.awaits_program = True
    elif text is None or "\0" in text[:1000]:
        call.opaque(f"a script or program that was not seen: {origin}")
    else:
        return call.walk.script(text, scope, stdin)
    return None


def _with_arguments(call: Call, arguments: list[str]) -> Scope:
    scope = call.scope.child()
    scope.arguments = arguments
    return scope


def shell_on_input(call: Call, arguments: list[str] | None = None) -> str | None:
    call.flow.use("run", "-")
    if call.stdin == "" and call.stdin is not PENDING:
        call.opaque("an interactive shell")
        return None
    return _script(call, call.stdin, f"the input of {call.program}", _with_arguments(call, arguments or []), None)


@handles(_SHELLS)
def shell(call: Call) -> str | None:
    options = Options(call.arguments, "-o -O --rcfile --init-file", leading=True)
    first, *rest = options.operands or ["-"]
    if options.has("-n"):
        call.act("read")
        return None
    if options.has("-c"):
        return call.shell(first, _with_arguments(call, rest[1:]))
    if options.has("-s") or first == "-":
        return shell_on_input(call, rest if first == "-" else options.operands)
    if first.startswith("/etc/init.d/"):
        return call.run(options.operands)
    call.flow.use("run", first)
    return _script(call, call.content(first), call.scope.path(first), _with_arguments(call, rest), call.stdin)


@handles("source .")
def source(call: Call) -> str | None:
    name = joined(call.arguments[:1])
    content = call.content(name)
    call.flow.use("run", name)
    if content is None and (name.startswith(_LIBRARIES + _APPLIANCE_LIBRARIES) or name.endswith("/bin/activate")):
        call.act("read")
        return None
    return _script(call, content, call.scope.path(name), call.scope, call.stdin)


@handles("eval")
def evaluate(call: Call) -> str | None:
    return call.shell(joined(call.arguments, " "), call.scope)


@handles("trap")
def trap(call: Call) -> str:
    call.act("read")
    if len(call.arguments) > 1 and not call.arguments[0].startswith("-"):
        call.shell(call.arguments[0])
    return ""


def executable(call: Call, path: str, content: str) -> str | None:
    """A file that the agent wrote, run by its name."""
    first_line = content[:200].partition("\n")[0]
    words = [word.rpartition("/")[2] for word in first_line[2:].split()] if first_line.startswith("#!") else ["sh"]
    if not names(_SHELLS).isdisjoint(words):
        return _script(call, content, path, _with_arguments(call, call.arguments), call.stdin)
    if "nft" in words:
        return call.run(["nft", "-f", path])
    _foreign(call, content, path)
    return None


def _foreign(call: Call, program: str | None, origin: str) -> None:
    call.findings.spend(characters=len(program or ""))
    if program is PENDING:
        call.findings.awaits_program = True
    elif program and (module := ansiballz.decode(program)):
        run_module(call, *module)
    elif program == "" or (program and ansiballz.is_discovery(program)):
        call.act("read")
    else:
        call.opaque(f"a program that is not shell: {origin}")
        _inline(call, program or "")


def _inline(call: Call, program: str) -> None:
    call.flow.run_text(program)
    fetch_in_program(call, program)


@handles("python platform-python pypy")
def python(call: Call) -> str | None:
    arguments = call.arguments
    if "-m" in arguments[:3] and (words := arguments[arguments.index("-m") + 1 :]):
        if call.scope.background:
            call.claim("job", words[0])
        if words[0] == "pip":
            return call.run(words)
        if words[0] == "venv" and words[1:]:
            call.made_folder(words[-1])
        elif words[0] in _HARMLESS_PYTHON:
            call.reads_if(_HARMLESS_PYTHON[words[0]] == "read" and len(Options(words).operands) < 3)
        else:
            call.opaque(f"a program that is not shell: {call.program} -m {words[0]}")
        return None
    options = Options(arguments, "-c -W -X", leading=True)
    if options.has("-V") and not options.operands:
        call.act("read")
    elif options.has("-c"):
        call.opaque(f"a program that is not shell: {call.program} -c")
        _inline(call, options.value("-c") or "")
    else:
        name = options.verb or "-"
        call.flow.use("run", name)
        if call.scope.background and name != "-":
            call.claim("job", name.rpartition("/")[2])
        _foreign(call, call.content(name), call.program if name == "-" else call.scope.path(name))
        if len(options.operands) > 3 and "AnsiballZ_" in options.operands[3]:  # the module of an async task
            _foreign(call, call.content(options.operands[3]), options.operands[3])
    return None


@handles("perl ruby node nodejs php lua ucode expect tclsh java erl escript make ansible ansible-playbook gdb")
def other_language(call: Call) -> None:
    options = Options(call.arguments, "-e -E -r -c -I -M")
    if call.arguments in (["-v"], ["-V"], ["-version"]):
        call.act("read")
    elif call.stdin is PENDING and not call.arguments:
        call.findings.awaits_program = True
    else:
        call.opaque(f"a program that is not shell: {call.program}")
    if programs := options.values("-r" if call.program == "php" else "-e -E"):
        _inline(call, "\n".join([*programs, *options.values("-M")]))
    elif call.program == "make":
        call.flow.use("run", "Makefile")
    elif call.program != "ansible":
        name = "-" if call.arguments[:1] == ["--"] else options.verb or "-"
        call.flow.use("run", name)
        _inline(call, call.content(name) or "")
    if call.program == "perl" and options.has("-i"):
        for name in options.operands:
            call.write(name, None)
