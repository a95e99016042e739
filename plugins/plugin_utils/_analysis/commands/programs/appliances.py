"""The command lines of OpenWrt, VyOS, SONiC and OPNsense."""

from __future__ import annotations

from ..call import Call
from ..options import Options, names
from ..text import joined
from .registry import handles
from .services import control

_VYOS_SECTIONS = (
    "interfaces firewall nat nat66 protocols service system policy vpn vrf qos pki high-availability container"
)


@handles("uci")
def uci(call: Call) -> None:
    verb, *rest = Options(call.arguments, "-c -p -P -d -f").operands or ["show"]
    package = joined(rest[:1]).partition(".")[0].partition("=")[0]
    call.reads_if(verb in names("show get export changes"), "write_file", f"/etc/config/{package}".rstrip("/"))


@handles("ubus")
def ubus(call: Call) -> None:
    words = Options(call.arguments, "-t").operands
    if words[:3] == ["call", "system", "reboot"]:
        call.act("reboot", "reboot")
    else:
        call.reads_if(words[:1] == ["list"] or joined(words[2:3]) in names("status dump board info list"))


@handles("firstboot jffs2reset sysupgrade")
def factory_reset(call: Call) -> None:
    if not Options(call.arguments).has("-b -l -T -h --create-backup --list-backup --test"):
        call.act("erase_disk", "overlay")
        if call.program == "sysupgrade" or "-r" in call.arguments:
            call.act("reboot", "reboot")


@handles("run vyatta-op-cmd-wrapper")
def operational(call: Call) -> None:
    verb = joined(call.arguments[:1])
    if verb in ("reboot", "poweroff") and "cancel" not in call.arguments:
        call.act("reboot", verb)
    else:
        call.urls_in(joined(call.arguments, " ") if verb == "add" else "")
        call.reads_if(verb in names("show ping traceroute monitor"))


@handles(
    "configure delete commit commit-confirm confirm save discard load edit top rollback compare vyatta-cfg-cmd-wrapper"
)
def configuration(call: Call) -> None:
    words = call.arguments if call.program.startswith("vyatta") else [call.program, *call.arguments]
    harmless = joined(words[:1]) in names("configure begin end edit top compare show")
    call.reads_if(harmless, "change_network", " ".join(words[:4]))


@handles("set")
def set_option(call: Call) -> str:
    """VyOS gives the shell's `set` a second meaning."""
    call.reads_if(
        joined(call.arguments[:1]) not in names(_VYOS_SECTIONS), "change_network", " ".join(call.arguments[:3])
    )
    if "--" in call.arguments:
        call.scope.arguments = call.arguments[call.arguments.index("--") + 1 :]
    return ""


@handles("config")
def sonic(call: Call) -> None:
    call.reads_if(not call.arguments or "-h" in call.arguments, "change_network", " ".join(call.arguments[:5]))


@handles("sonic-db-cli")
def sonic_database(call: Call) -> None:
    call.reads_if(joined(call.arguments[1:2]).lower() in names("keys get hget hgetall hkeys exists ping"))


@handles("vtysh")
def vtysh(call: Call) -> None:
    lines = [line for value in Options(call.arguments, "-c").values("-c") for line in value.splitlines()]
    call.reads_if(lines and all(line.startswith("sh") and "shut" not in line for line in lines), "change_network")


@handles("configctl pluginctl")
def opnsense(call: Call) -> None:
    words = Options(call.arguments).operands
    if words[:2] in (["system", "reboot"], ["system", "halt"]):
        call.act("reboot", "reboot" if words[1] == "reboot" else "poweroff")
    elif words[:1] == ["service"] and words[2:]:
        control(call, words[1], words[2])
    elif words[1:]:
        control(call, words[1], words[0])
    else:
        call.reads_if("-g" in call.arguments)


@handles("sysrc")
def sysrc(call: Call) -> None:
    changes = "-x" in call.arguments or any("=" in word for word in call.arguments)
    call.reads_if(not changes, "write_file", "/etc/rc.conf")
