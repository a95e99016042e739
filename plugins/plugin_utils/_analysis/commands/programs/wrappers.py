"""Programs that run the command in their arguments."""

from __future__ import annotations

import re

from ..call import Call
from ..options import Options, after
from ..text import PENDING, Text, is_known, is_own, joined
from .interpreters import shell_on_input
from .registry import handles

# The options that take a value, and the number of operands before the command.
_PLAIN = {
    "timeout": ("-s -k --signal --kill-after", 1),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n -p", 0),
    "chrt": ("", 1),
    "taskset": ("", 1),
    "stdbuf": ("-i -o -e", 0),
    "time": ("-f -o", 0),
    "exec": ("-a", 0),
    "sshpass": ("-p -f -d -P", 0),
    "strace": ("-e -o -p -s -u -P", 0),
    "setpriv": ("--reuid --regid --groups --inh-caps --bounding-set", 0),
    "runcon": ("-u -r -t -l", 0),
    "faketime": ("", 1),
    "gosu": ("", 1),
    "su-exec": ("", 1),
    "systemd-cat": ("-t -p", 0),
    **dict.fromkeys(("nohup", "builtin", "busybox", "unbuffer", "prlimit", "eatmydata", "fakeroot"), ("", 0)),
}
# These start a shell when they are given no command.
_ENTERING = {
    "chroot": ("--userspec --groups", 1),
    "nsenter": ("-t --target -S -G", 0),
    "unshare": ("", 0),
    "pkexec": ("--user", 0),
}
_DETACHING = {"setsid": "", "daemon": "-p -P -o -u -t -T", "daemonize": "-p -o -e -u -c -l"}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")


@handles(*_PLAIN, *_ENTERING)
def plain(call: Call) -> str | None:
    valued, skipped = _PLAIN.get(call.program) or _ENTERING[call.program]
    options = Options(call.arguments, valued, leading=True)
    command = options.operands[skipped:]
    if call.program in ("time", "strace") and (log := options.value("-o")):
        call.write(log, None)
    if not command and call.program in _ENTERING:
        return shell_on_input(call)
    if not command:
        call.reads_if(not call.arguments)
    return call.run(command)


@handles(*_DETACHING)
def detaching(call: Call) -> None:
    scope = call.scope.child()
    scope.background = True
    call.run(Options(call.arguments, _DETACHING[call.program], leading=True).operands, scope)


@handles("command")
def command(call: Call) -> str | None:
    options = Options(call.arguments, leading=True)
    if not options.has("-v -V"):
        return call.run(options.operands)
    call.act("read")
    return Text(f"/usr/bin/{options.verb.rpartition('/')[2]}", known=is_known(options.verb))


@handles("sudo doas env")
def with_variables(call: Call) -> str | None:
    valued = (
        "-u -C --unset --chdir" if call.program == "env" else "-u -g -p -C -D -h -r -t -T -U --user --group --chdir"
    )
    options = Options(call.arguments, valued, leading=True)
    words, scope = options.operands, call.scope.child()
    start = next((n for n, word in enumerate(words) if word != "-" and not _ASSIGNMENT.match(word)), len(words))
    scope.variables.update((word.partition("=")[0], after(word, "=")) for word in words[:start])
    if folder := options.value("-C --chdir" if call.program == "env" else "-D --chdir"):
        scope.folder = scope.path(folder)
    if call.program == "env" and options.has("-S"):
        return call.shell(joined(words[start:], " "), scope)
    if words[start:] and not options.has("-l --list"):
        return call.run(words[start:], scope)
    if call.program != "env" and options.has("-i -s --login --shell"):
        return shell_on_input(call)
    call.act("read")
    return None


@handles("su runuser sg script")
def as_user(call: Call) -> str | None:
    if call.program == "runuser" and (direct := Options(call.arguments, "-u -g -G --user", leading=True)).has(
        "-u --user"
    ):
        return call.run(direct.operands)
    options = Options(call.arguments, "-c --command -s --shell -g -G")
    script = options.value("-c --command")
    return shell_on_input(call) if script is None else call.shell(script)


@handles("flock")
def flock(call: Call) -> str | None:
    lock, *words = Options(call.arguments, "-w -E --timeout --wait", leading=True).operands or [""]
    call.act("run")
    return call.shell(joined(words[1:2])) if words[:1] == ["-c"] else call.run(words if lock else [])


@handles("watch")
def watch(call: Call) -> None:
    call.findings.polls = True
    call.shell(joined(Options(call.arguments, "-n --interval", leading=True).operands, " "))


@handles("xargs")
def xargs(call: Call) -> None:
    options = Options(call.arguments, "-a -d -E -I -L -n -P -s", leading=True)
    words, given = options.operands or ["echo"], None if options.has("-a") else call.stdin
    placeholder = options.value("-I") or ("{}" if options.has("-i --replace") else None)
    if given and is_known(given):
        items = given.splitlines() if placeholder else given.split()
    else:
        described = given.strip() if given else "$(xargs)"
        items = [Text(described, known=False, own=given is not None and is_own(given))]
    if placeholder is None:
        call.walk.command([*words, *items], call.scope, "")
        return
    for item in items:
        call.walk.command(filled(call, words, placeholder, item), call.scope, "")


def filled(call: Call, words: list[str], placeholder: str, item: str) -> list[str]:
    call.findings.spend(characters=sum(len(word) + word.count(placeholder) * len(item) for word in words))
    return [
        joined([piece for part in word.split(placeholder) for piece in (item, part)][1:])
        if placeholder in word
        else word
        for word in words
    ]


@handles("systemd-run")
def systemd_run(call: Call) -> None:
    valued = "-u --unit -p --property -E --setenv -M -H --uid --gid --slice --description --on-active --on-calendar"
    options = Options(call.arguments, f"{valued} --working-directory --timer-property", leading=True)
    if unit := options.value("-u --unit"):
        name = unit.removesuffix(".service")
        call.claim("service", name)
        call.claim("service", f"{name}.timer")
        call.act("change_service", name, own=True)
    call.act("run")
    call.run(options.operands)


@handles("at batch")
def at(call: Call) -> None:
    options = Options(call.arguments, "-f -q -t")
    call.reads_if(options.has("-l -c"))
    if not options.has("-l -c -d -r"):
        call.stdin = call.content(options.value("-f") or "-")
        if call.stdin != "" or call.stdin is PENDING:
            shell_on_input(call)


@handles("screen tmux")
def multiplexer(call: Call) -> None:
    if call.program == "screen":
        options = Options(call.arguments, "-S -c", leading=True)
        words = [] if options.has("-X -r -x") else options.operands
    else:
        starts = call.arguments[:1] in (["new"], ["new-session"], ["new-window"])
        words = Options(call.arguments[1:], "-s -n -c -t", leading=True).operands if starts else []
    if not words:
        call.opaque(f"a session of {call.program}")
    elif len(words) == 1:
        call.shell(words[0])
    else:
        call.run(words)
