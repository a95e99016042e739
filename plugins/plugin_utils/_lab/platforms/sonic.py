"""SONiC's virtual switch."""

from __future__ import annotations

from shlex import quote

from .. import quiet
from .base import Change, Platform, Wiring, debian_sources, python, shell_file, watched, without_input

_EDIT = """
with open(given["path"]) as stream:
    saved = json.load(stream)
{}
with open(given["path"], "w") as stream:
    json.dump(saved, stream, indent=4)
"""
# The factory's 32 neighbours and their addresses in 10.0.0.0/26 would be in a task's way.
_EMPTY = """
for table in ("BGP_NEIGHBOR", "DEVICE_NEIGHBOR", "INTERFACE"):
    saved.pop(table, None)
"""
_IDENTITY = """
saved["DEVICE_METADATA"]["localhost"].update(hostname=given["name"], mac=given["mac"])
for port, address in given["addresses"].items():
    saved["PORT"][port]["admin_status"] = "up"
    saved.setdefault("INTERFACE", {}).update({port: {}, port + "|" + address: {}})
"""
_SAVED = "/etc/sonic/config_db.json"
# featured starts these when the ports are ready, or else after 180 s in which nothing moves.
_DELAYED = """
for key in $(sonic-db-cli CONFIG_DB KEYS 'FEATURE|*'); do
    [ "$(sonic-db-cli CONFIG_DB HGET "$key" delayed)" = True ] || continue
    case $(sonic-db-cli CONFIG_DB HGET "$key" state):$(systemctl is-active "${key#*|}") in
    *enabled:inactive | *enabled:activating) echo "awaited $key" ;;
    esac
done
"""


class Sonic(Platform):
    state = """
if [ "$(systemctl is-system-running)" = stopping ]; then echo stopping
elif [ "$(sonic-db-cli CONFIG_DB GET CONFIG_DB_INITIALIZED)" = 1 ] && systemctl -q is-active swss 'swss@*'
then echo running
else echo starting
fi
"""
    activity = quiet.ACTIVITY + _DELAYED
    quiet_seconds = 30
    prepare = shell_file("linux_prepare.sh") + python(_EDIT.format(_EMPTY), path=_SAVED)
    variables = {"ansible_python_interpreter": "/usr/bin/python3"}  # noqa: RUF012

    def identity(self, wiring: Wiring) -> str:
        # Each front port has four lanes, and is named by its first.
        addresses = {f"Ethernet{4 * place}": str(nic.address) for place, nic in enumerate(wiring.nics) if nic.address}
        mac = (b"\x02" + bytes.fromhex(wiring.machine_id)[:5]).hex(":")
        files = f"set -e\necho {wiring.machine_id} >/etc/machine-id\nprintf %s {quote(wiring.hosts)} >/etc/hosts\n"
        files += ": >/etc/apt/sources.list; rm -f /etc/apt/sources.list.d/docker.list\n" + debian_sources(wiring)
        return files + python(_EDIT.format(_IDENTITY), path=_SAVED, name=wiring.name, mac=mac, addresses=addresses)

    def configure(self, script: str) -> str:
        return watched("bash -e", without_input(script), "^Error: |^% (Unknown|Ambiguous|Invalid|Command incomplete)")

    def changes(self) -> tuple[Change, Change]:
        return _loopback("Loopback77", " && config save -y"), _loopback("Loopback88", "")


def _loopback(name: str, then: str) -> Change:
    return Change(f"config loopback add {name}{then}", f"ip link show {name}", name)
