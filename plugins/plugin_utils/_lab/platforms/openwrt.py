"""OpenWrt."""

from __future__ import annotations

from shlex import quote

from . import apk
from .base import Change, Platform, Wiring, fed, watched


class OpenWrt(Platform):
    # procd says when it is done only in a log that wraps around. Each link that comes up then runs scripts again.
    state = """
read -r up _ </proc/uptime
if [ "${up%.*}" -gt 300 ]; then echo running
elif logread | grep -q 'init complete' && ! grep -qsE 'rc[.]common|hotplug[-]call' /proc/[0-9]*/cmdline; then
    echo running
else echo starting
fi
"""
    variables = {  # noqa: RUF012
        # community.openwrt would install coreutils, which is a change.
        "openwrt_install_recommended_packages": False,
        "ansible_ssh_transfer_method": "piped",
        "ansible_ssh_use_tty": False,
    }

    def identity(self, wiring: Wiring) -> str:
        lines = [f"set system.@system[0].hostname={wiring.name}"]
        for number, nic in enumerate(wiring.nics, 1):
            if nic.address:
                section = f"network.{nic.network.replace('-', '_')}"
                lines += [f"set {section}=interface", f"set {section}.device=eth{number}"]
                lines += [f"set {section}.proto=static", f"set {section}.ipaddr={nic.address.ip}"]
                lines.append(f"set {section}.netmask={nic.address.netmask}")
        files = f"printf %s {quote(wiring.hosts)} >/etc/hosts\n" + apk.use_proxy(wiring.proxy, wiring.apt_proxy)
        setting = quote(f"option http_proxy {wiring.proxy}")
        files += f"[ ! -d /etc/opkg ] || echo {setting} >/etc/opkg/aftermath-proxy.conf\n"
        return files + self.configure("\n".join([*lines, "commit system", "commit network"]))

    def configure(self, script: str) -> str:
        # A batch exits with 0 whatever it rejects.
        return watched("uci batch", script, "^uci: |^Unknown command|^Too many arguments|^Parse error")

    def changes(self) -> tuple[Change, Change]:
        return _route("203.0.113.0", "commit network"), _route("198.51.100.0", "")


def _route(network: str, then: str) -> Change:
    name = f"network.route_{network.replace('.', '_')}"
    lines = [f"{name}=route", f"{name}.interface=loopback", f"{name}.target={network}/24", f"{name}.type=blackhole"]
    make = fed("uci batch", "".join(f"set {line}\n" for line in lines) + then) + "/etc/init.d/network reload"
    return Change(make, f"ip route | grep -qF {network}/24", network)
