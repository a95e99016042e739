"""Any ordinary Linux."""

from __future__ import annotations

from shlex import join

from ..management import MANAGEMENT_MAC
from . import apk
from .base import Change, Platform, Wiring, shell_file


class Linux(Platform):
    prepare = f"management_mac={MANAGEMENT_MAC}\n" + shell_file("linux_prepare.sh")
    boots_into_identity = False
    quiet_seconds = 8

    def identity(self, wiring: Wiring) -> str:
        calls = [["name_node", wiring.name, wiring.machine_id, wiring.hosts]]
        calls += _for_packages(wiring.proxy, wiring.apt_proxy)
        for number, nic in enumerate(wiring.nics, 1):
            calls.append(["name_nic", f"eth{number}", nic.template_mac, nic.mac])
            if address := nic.address:
                calls.append(["address_nic", f"eth{number}", str(address.ip), str(address.network.prefixlen)])
                calls[-1].append(str(address.netmask))
        return (
            shell_file("linux_identity.sh")
            + "\n".join(map(join, calls))
            + apk.use_proxy(wiring.proxy, wiring.apt_proxy)
        )

    def changes(self) -> tuple[Change, Change]:
        save = "mkdir -p /etc/sysctl.d && echo net.ipv4.tcp_keepalive_time=777 >/etc/sysctl.d/90-keepalive.conf && "
        return _sysctl("tcp_keepalive_time", 777, save), _sysctl("tcp_fin_timeout", 77)


def packages_script(proxy: str, apt_proxy: str) -> str:
    """Makes the package managers ready for the lab, and does nothing else."""
    calls = "\n".join(map(join, _for_packages(proxy, apt_proxy)))
    return shell_file("linux_identity.sh") + calls + apk.use_proxy(proxy, apt_proxy)


def _for_packages(proxy: str, apt_proxy: str) -> list[list[str]]:
    return [["use_proxy", proxy, apt_proxy], ["import_own_keys"]]


def _sysctl(name: str, value: int, first: str = "") -> Change:
    path = f"/proc/sys/net/ipv4/{name}"
    return Change(f"{first}echo {value} >{path}", f"grep -qx {value} {path}", name)
