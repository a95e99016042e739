"""OPNsense, which is FreeBSD."""

from __future__ import annotations

from shlex import quote

from .. import startup
from .base import Change, Platform, Wiring, python, watched, without_input

_SAVED = "/conf/config.xml"
_EDIT = """
import uuid
from xml.etree import ElementTree
tree = ElementTree.parse(given["path"])
def at(path):
    element = tree.getroot()
    for name in path.split("/"):
        found = element.find(name)
        element = ElementTree.SubElement(element, name) if found is None else found
    return element
{}
tree.write(given["path"], encoding="UTF-8", xml_declaration=True)
"""
_SET = """
for path, text in given["texts"].items():
    at(path).text = text
"""
_ADD_ROUTE = """
route = ElementTree.SubElement(at("staticroutes"), "route", uuid=str(uuid.uuid4()))
for name, text in dict(network=given["network"], gateway="Null4", disabled="0", enabled="1").items():
    ElementTree.SubElement(route, name).text = text
"""
# At the next reload, a file that does not parse is silently replaced by a backup.
_PARSES = f"python3 -c 'import sys, xml.etree.ElementTree as E; E.parse(sys.argv[1])' {_SAVED}"
_RULES_LOADED = "if [ -s /tmp/rules.error ]; then cat /tmp/rules.error; exit 1; fi"


class OpnSense(Platform):
    state = "if /usr/local/bin/flock -n -o /var/run/booting true; then echo running; else echo starting; fi"
    # The time of the boot moves whenever the clock is set.
    boot_id = f"sysctl -b kern.boot_id 2>/dev/null | od -An -tx1 | tr -d ' \\n' | grep . || {{ {startup.BOOT_ID}; }}"
    reboot = "/usr/local/etc/rc.reboot"
    power_off = "/usr/local/etc/rc.halt"
    set_clock = 'read -r now && date -u -f %s "$now"'
    variables = {"ansible_python_interpreter": "/usr/local/bin/python3", "ansible_ssh_use_tty": False}  # noqa: RUF012

    def identity(self, wiring: Wiring) -> str:
        texts = {"system/hostname": wiring.name}
        for number, nic in enumerate(wiring.nics, 1):
            if address := nic.address:
                settings = {"enable": "1", "if": f"vtnet{number}", "descr": nic.network.replace("-", "_") + "_net"}
                settings |= {"ipaddr": str(address.ip), "subnet": str(address.network.prefixlen)}
                texts |= {f"interfaces/opt{number}/{key}": text for key, text in settings.items()}
        # pkg fetches with libfetch or with curl, and they spell the variable differently.
        proxy = f'pkg_env {{ HTTP_PROXY: "{wiring.proxy}", http_proxy: "{wiring.proxy}" }}'
        files = f"set -e\necho {wiring.machine_id} >/etc/machine-id\necho {quote(proxy)} >>/usr/local/etc/pkg.conf\n"
        return files + python(_EDIT.format(_SET), path=_SAVED, texts=texts)

    def configure(self, script: str) -> str:
        complaints = "^(Execute error|Action not (allowed|found)|Parameter mismatch|Error \\([0-9]+\\))"
        return watched("sh -e", f"{without_input(script)}\n{_PARSES}\n{_RULES_LOADED}", complaints)

    def changes(self) -> tuple[Change, Change]:
        save = python(_EDIT.format(_ADD_ROUTE), path=_SAVED, network="203.0.113.0/24")
        return (
            _route("203.0.113.0", save + "configctl interface routes configure"),
            _route("198.51.100.0", "route add -blackhole -net 198.51.100.0/24 127.0.0.1"),
        )


def _route(network: str, make: str) -> Change:
    return Change(make, f"netstat -rn | grep -qF {network}/24", network)
