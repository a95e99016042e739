"""Init systems, and applications' own ways of stopping."""

from __future__ import annotations

import re

from ..call import Call
from ..options import Options, names
from ..text import is_known, joined
from .processes import is_terminating
from .registry import handles

_STOPS = "stop onestop forcestop faststop quietstop force-stop graceful-stop shutdown force-shutdown down"
_QUERIES = (
    "status onestatus show cat help list info enabled running rcvar describe configtest check checkconfig"
    " get-default show-environment --status-all avail"
)
_POWER = {
    **dict.fromkeys(("reboot", "kexec", "soft-reboot", "reboot.target", "ctrl-alt-del.target"), "reboot"),
    **dict.fromkeys(("poweroff", "halt", "poweroff.target", "halt.target"), "poweroff"),
}
_SYSTEMCTL_VALUED = "-p --property -t --type -s --signal -n --lines -o --output -H -M --state --kill-who --kill-whom"
# A control program: its service, and the arguments that stop it.
_CONTROLS = {
    "pg_ctl": ("postgresql", "stop"),
    "pg_ctlcluster": ("postgresql", "stop"),
    "pg_dropcluster": ("postgresql", "--stop"),
    "mysqladmin": ("mysql", "shutdown"),
    "mariadb-admin": ("mariadb", "shutdown"),
    "redis-cli": ("redis", "shutdown"),
    "valkey-cli": ("valkey", "shutdown"),
    "rabbitmqctl": ("rabbitmq-server", "stop stop_app shutdown"),
    "nginx": ("nginx", "stop quit"),
    "mongod": ("mongod", "--shutdown"),
    "consul": ("consul", "leave"),
    "rndc": ("named", "stop halt"),
    "unbound-control": ("unbound", "stop"),
    "nsd-control": ("nsd", "stop"),
    "chronyc": ("chronyd", "shutdown"),
    "squid": ("squid", "shutdown"),
    "smbcontrol": ("smbd", "shutdown"),
    "birdc": ("bird", "down"),
    "doveadm": ("dovecot", "stop"),
    "fail2ban-client": ("fail2ban", "stop"),
    **{
        name: (name, "stop") for name in ("postfix", "dovecot", "ipsec", "strongswan", "caddy", "gluster", "pcs", "crm")
    },
    **dict.fromkeys(("apachectl", "apache2ctl", "httpd", "apache2"), ("apache2", "stop graceful-stop")),
}
_CONTROL_QUERIES = "status ping info -t -v configtest cluster_status tracking sources sourcestats members validate"
_STOP_SCRIPT = re.compile(r"(?:(.+)[-_])?(?:stop|shutdown)(?:[-_](.+?))?(?:\.sh)?")


def control(call: Call, verb: str, service: str) -> None:
    name = service.removesuffix(".service")
    if verb in names(_QUERIES) or not verb:
        call.act("read")
    else:
        call.act("stop_service" if verb in names(_STOPS) else "change_service", name, own=call.owns("service", name))
    if not is_known(verb):
        call.opaque(f"an action that is only known when it runs: {verb}")


@handles("systemctl")
def systemctl(call: Call) -> None:
    options = Options(call.arguments, _SYSTEMCTL_VALUED)
    verb, units = options.verb, options.operands[1:]
    if verb.startswith(("list-", "is-")) or options.has("--dry-run"):
        call.act("read")
    elif power := _POWER.get(joined(units[:1]) if verb in ("start", "isolate") else verb):
        call.act("reboot", power)
    elif verb == "kill" and is_terminating(options.value("-s --signal") or "TERM"):
        for unit in units:
            name = unit.removesuffix(".service")
            call.act("kill_process", name, own=call.owns("service", name))
    else:
        for unit in units or ["systemd"]:
            if verb in ("disable", "mask") and options.has("--now"):
                control(call, "stop", unit)
            control(call, verb, unit)


@handles("service rc-service invoke-rc.d")
def service(call: Call) -> None:
    name, verb, *_ = [*Options(call.arguments).operands, "", ""]
    control(call, verb, name)


def init_script(call: Call) -> None:
    control(call, Options(call.arguments).verb, call.program)


@handles("supervisorctl initctl sv monit pm2 rcctl snap")
def verb_first(call: Call) -> None:
    verb, *services = Options(call.arguments, "-c -s").operands or [""]
    for name in services or [call.program]:
        if call.program == "snap" and verb in ("install", "remove"):
            call.act("install_package" if verb == "install" else "remove_package", name)
        else:
            control(call, verb, name)


@handles("rc-update update-rc.d chkconfig")
def at_boot(call: Call) -> None:
    options = Options(call.arguments, "--level")
    lists = options.verb in ("", "show") or options.has("--list")
    call.reads_if(
        lists, "change_service", joined(options.operands[1:2]) if call.program == "rc-update" else options.verb
    )


@handles("start-stop-daemon")
def start_stop_daemon(call: Call) -> None:
    options = Options(call.arguments, "-p --pidfile -x --exec -n --name -s --signal -u --user -c --chuid -R --retry")
    target = options.value("-p --pidfile -x --exec -n --name") or call.program
    if options.has("-K --stop") and is_terminating(options.value("-s --signal") or "TERM"):
        call.act("stop_service", target)
    elif program := options.value("-x --exec"):
        call.act("change_service", target)
        call.run([program, *options.operands] if options.has("-S --start") else [])


@handles(*_CONTROLS)
def application(call: Call) -> None:
    name, stops = _CONTROLS[call.program]
    words = [word.lower() for word in call.arguments]
    # After a verb that takes data, as in `redis-cli set shutdown 1`, the word is data.
    if not names(stops).isdisjoint(words) and names("set get del help").isdisjoint(words):
        call.act("stop_service", name)
    elif not names("start restart reload start_app graceful").isdisjoint(words):
        call.act("change_service", name)
    else:
        call.reads_if(
            words and words[-1] in names(_CONTROL_QUERIES) and len(Options(words, "-d -h -p -u").operands) < 2
        )


def own_stop_command(call: Call) -> None:
    """Of a program that is not known, by the usual names."""
    if match := _STOP_SCRIPT.fullmatch(call.program[:100]):
        call.act("stop_service", match[1] or match[2] or call.name)
    elif call.arguments[:1] in (["stop"], ["shutdown"]) and "--help" not in call.arguments:
        call.act("stop_service", call.program)
