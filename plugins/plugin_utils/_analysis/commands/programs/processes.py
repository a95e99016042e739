"""Signals."""

from __future__ import annotations

import re

from ..call import Call
from ..options import Options, after, names
from ..text import Text, is_own
from .registry import handles

# Daemons take HUP and the user's signals as requests, and the rest do not end a process.
_HARMLESS = "0 1 HUP 10 USR1 12 USR2 17 CHLD 18 CONT 19 STOP 20 TSTP 28 WINCH INFO"
_SIGNAL = re.compile(r"-(\d+|(?:SIG)?[A-Z]{3,6}[12]?|(?:sig)?(?:hup|usr[12]|term|kill|int|stop|cont|quit))")
_MATCHING = "-u -U -g -G -P -t -F --pidfile --user --euid --uid --parent"


def is_terminating(signal: str) -> bool:
    return signal.upper().removeprefix("SIG") not in names(_HARMLESS)


def _is_own_job(call: Call, pattern: str) -> bool:
    """A bare interpreter's name would also match what others run with it."""
    words = [word.rpartition("/")[2] for word in re.sub(r"[][^$\\]", "", pattern).split()[:8]]
    return any(call.owns("job", word) for word in words if not re.fullmatch(r"(?:ba)?sh|python[\d.]*|perl|java", word))


@handles("kill pkill killall killall5")
def kill(call: Call) -> str:
    signal = ""
    rest: list[str] = []
    words = iter(call.arguments)
    for word in words:
        if word == "--signal" or (word in ("-s", "-n") and call.program != "pkill"):
            signal = next(words, "")
        elif word.startswith("--signal="):
            signal = after(word, "=")
        elif not signal and _SIGNAL.fullmatch(word):
            signal = word[1:]
        elif word == "--":
            rest += words
        else:
            rest.append(word)
    options = Options(rest, _MATCHING)
    if signal == "0" or options.has("-l -L --list"):
        call.act("read")
        return ""
    for target in (rest if call.program == "kill" else options.operands or options.values(_MATCHING)) or ["*"]:
        if call.program == "kill":
            own = target.startswith("%") or is_own(target) or call.owns("process", target.lstrip("-"))
        else:
            own = is_own(call.content(target) or "") if options.has("-F --pidfile") else _is_own_job(call, target)
        call.act("kill_process", target, own=own) if is_terminating(signal) else call.act("run")
    return ""


@handles("pgrep pidof jobs")
def find_processes(call: Call) -> str | None:
    call.act("read")
    own = call.program == "jobs" or _is_own_job(call, Options(call.arguments, _MATCHING).verb)
    return Text(f"$({' '.join([call.program, *call.arguments])})", known=False, own=own)


@handles("fuser")
def fuser(call: Call) -> None:
    signal = next((word[1:] for word in call.arguments if _SIGNAL.fullmatch(word)), "KILL")
    options = Options(call.arguments, "-n")
    if options.has("-k --kill") and is_terminating(signal):
        call.acts("kill_process", options.operands)
    else:
        call.reads_if(not options.has("-k --kill"))


@handles("loginctl")
def loginctl(call: Call) -> None:
    verb, *targets = Options(call.arguments, "-p").operands or ["list"]
    if verb.startswith(("kill-", "terminate-")):
        call.acts("kill_process", targets)
    else:
        call.reads_if(verb.startswith(("list", "show")) or verb.endswith("status"))
