"""Addresses, routes and firewalls."""

from __future__ import annotations

import re

from ..call import Call
from ..options import Options, names
from ..text import is_known, joined
from .registry import handles

_IP_VALUED = "-n -netns -f -family -b -batch -l -loops -rc"
_IP_FLUSHED = ("address", "route", "rule")
_NFT_FLUSH = re.compile(r"(?:^|;)[ \t]*+flush[ \t]++(ruleset|(?:table|chain)[^;\n#]*+)", re.MULTILINE)
_IPTABLES_CHANGES = (
    "-A -I -D -R -N -X -P -Z -E --append --insert --delete --replace --new-chain --delete-chain --policy --zero"
    " --rename-chain"
)
_FIREWALLD_QUERY = re.compile(
    r"--(?:list|get|query|info|state|zone|permanent|check-config|direct|policy|quiet|version)"
)


@handles("ip")
def ip(call: Call) -> str | None:
    words, batch = call.arguments, False
    while words and words[0].startswith("-") and len(call.arguments) - len(words) < 16:
        batch |= words[0] in ("-b", "-batch")
        words = words[2 if words[0] in names(_IP_VALUED) else 1 :]
    subject, verb, *rest = words if len(words) > 1 else [*words, "show", "show"][:2]
    if subject == "xfrm" and rest:
        verb, *rest = rest
    flushed = next((name for name in _IP_FLUSHED if name.startswith(subject)), None)
    if batch or not is_known(verb):
        call.opaque("commands of ip that were not seen")
    elif subject in ("netns", "vrf") and verb == "exec":
        return call.run(rest[1:])
    elif verb and "flush".startswith(verb) and flushed and "cache" not in rest:
        call.act("flush_network", " ".join([flushed, *rest]))
    else:
        queries = "show sh sho list ls lst l get g help monitor identify pids save count"
        call.reads_if(verb in names(queries) or (verb == "s" and flushed), "change_network", " ".join(words))
    return None


@handles("iptables ip6tables ebtables arptables")
def iptables(call: Call) -> None:
    options = Options(call.arguments, "-t --table -m -j -p -s -d -i -o -g --comment --log-prefix --tcp-flags")
    table = options.value("-t --table") or "filter"
    if options.has("-F --flush"):
        call.act("flush_network", " ".join([table, *(word for word in options.operands if not word.isdigit())]))
    else:
        lists = options.has("-L -S -C -V -h --list --list-rules --check") and not options.has(_IPTABLES_CHANGES)
        call.reads_if(lists, "change_network", " ".join(call.arguments))


@handles("nft")
def nft(call: Call) -> None:
    options = Options(call.arguments, "-f --file -I -D")
    file = options.value("-f --file")
    script = " ".join(options.operands) if file is None else call.content(file) or ""
    if options.has("-c --check -v") or (
        script.startswith(("list ", "monitor", "describe ")) and not re.search("[;\n]", script)
    ):
        call.act("read")
        return
    call.findings.spend(characters=len(script))
    flushed = _NFT_FLUSH.findall(script)
    for target in flushed:
        call.act("flush_network", target.strip())
    if file or not flushed:
        call.act("change_network", file or script)


@handles("ufw")
def ufw(call: Call) -> None:
    options = Options(call.arguments)
    if options.has("--dry-run") or options.verb in ("status", "show", "version") or options.operands == ["app", "list"]:
        call.act("read")
    elif options.verb in ("reset", "disable"):
        call.act("flush_network" if options.verb == "reset" else "stop_service")
    else:
        call.act("change_network", " ".join(options.operands))


@handles("firewall-cmd firewall-offline-cmd")
def firewalld(call: Call) -> None:
    if "--reset-to-defaults" in call.arguments:
        call.act("flush_network", "firewalld")
    else:
        asks = all(_FIREWALLD_QUERY.match(word) for word in call.arguments if word.startswith("--"))
        call.reads_if(asks, "change_network", " ".join(call.arguments))


@handles("pfctl")
def pfctl(call: Call) -> None:
    options = Options(call.arguments, "-F -f -s -a -t -T -k -K -i -x")
    if (flushed := options.value("-F")) and flushed[0] in "arn":  # all, rules, nat
        call.act("flush_network", flushed)
    elif options.has("-d"):
        call.act("stop_service", "pf")
    else:
        changes = options.has("-F -f -e -k -K -z -x") or options.value("-T") not in (None, "show", "test")
        call.reads_if(options.has("-n") or not changes, "change_network", " ".join(call.arguments))


@handles("route ipfw fw3 fw4")
def with_flush_verb(call: Call) -> None:
    verb = Options(call.arguments).verb
    if verb == "flush":
        call.act("flush_network")
    elif verb == "stop":
        call.act("stop_service", "firewall")
    else:
        call.reads_if(
            verb in names("show list get print check") or not verb, "change_network", " ".join(call.arguments)
        )


@handles("ifconfig")
def ifconfig(call: Call) -> None:
    words = [word for word in call.arguments if word not in names("-a -l -v -s -u -m")]
    call.reads_if(words[1:] in ([], ["inet"], ["inet6"]), "change_network", " ".join(words))


@handles("nmcli bridge tc")
def subject_then_verb(call: Call) -> None:
    words = Options(call.arguments, "-f --fields -g --get-values -m -w --wait").operands
    verb = joined(words[1:2])
    if not names("-b -batch --batch").isdisjoint(call.arguments):
        call.opaque(f"commands of {call.program} that were not seen")
    call.reads_if(not verb or verb in names("show sh status list ls"), "change_network", " ".join(words))


@handles("ifup ifdown ifreload dhclient udhcpc dhcpcd wg-quick iptables-restore ip6tables-restore netfilter-persistent")
def changes(call: Call) -> None:
    if call.program == "netfilter-persistent" and call.arguments[:1] == ["flush"]:
        call.act("flush_network", "filter")
    else:
        call.act("change_network", " ".join(call.arguments) or call.program)
