"""Container engines."""

from __future__ import annotations

from ..call import Call
from ..options import Options, names
from .processes import is_terminating
from .registry import handles

_VALUED = (
    "-e --env -u --user -w --workdir --name -p --publish -v --volume --network --net --restart --entrypoint -h -l"
    " --label -m --memory --cap-add --mount --env-file -s --signal --time --hostname"
)
_QUERIES = "ps images inspect logs info version stats top port ls list history diff events"


@handles("docker podman nerdctl docker-compose")
def engine(call: Call) -> str | None:
    verb, *rest = Options(call.arguments, "-H --host --context -f -p", leading=True).operands or ["ps"]
    group = ""
    if verb in ("container", "compose", "image", "network", "volume", "system"):
        group = verb
        verb, *rest = Options(rest, "-f --file -p", leading=True).operands or ["ls"]
    options = Options(rest, _VALUED + (" -t" if verb == "stop" else ""), leading=verb in ("exec", "run"))
    removes_running = verb == "rm" and options.has("-f --force") and group in ("", "container")
    if verb == "exec":
        inside = call.scope.elsewhere(f"{call.scope.machine}/{options.verb}", call.scope.remote)
        return call.run(options.operands[1:], inside)
    if (
        verb in ("stop", "down")
        or removes_running
        or (verb == "kill" and is_terminating(options.value("-s --signal") or ""))
    ):
        for name in options.operands or [call.program]:
            call.act("kill_process" if verb == "kill" else "stop_service", name, own=call.owns("service", name))
    elif verb in ("run", "create") and group in ("", "container"):
        if given := options.value("--name"):
            call.claim("service", given)
        call.opaque(f"a container's program: {options.verb}")
    elif verb in ("start", "restart", "up"):
        call.acts("change_service", options.operands)
    else:
        call.reads_if(verb in names(_QUERIES))
    if options.value("--tls-verify") == "false":
        call.act("bypass_trust", options.verb)
    return None
