"""VyOS."""

from __future__ import annotations

from shlex import quote

from .base import Change, Platform, Wiring, watched

# The template makes `exit` leave configuration mode, and a rejected command does not end the script.
_SESSION = "source /opt/vyatta/etc/functions/script-template\nconfigure\ntrap 'cli-shell-api teardownSession' EXIT\n"
_COMPLAINTS = "(Set|Delete|Commit) failed|Invalid command:|is not valid|Cannot commit"


class VyOs(Platform):
    state = """
if [ "$(systemctl is-system-running)" = stopping ]; then echo stopping
elif [ ! -s /tmp/vyos-config-status ]; then echo starting
elif grep -qx 0 /tmp/vyos-config-status; then echo running
else echo degraded
fi
"""
    variables = {"ansible_network_os": "vyos.vyos.vyos"}  # noqa: RUF012
    has_own_cli = True

    def identity(self, wiring: Wiring) -> str:
        lines = [f"set system host-name {wiring.name}"]
        lines += (f"set system static-host-mapping host-name {name} inet {ip}" for name, ip in wiring.peers.items())
        for number, nic in enumerate(wiring.nics, 1):
            # The boot names each interface by this.
            lines.append(f"set interfaces ethernet eth{number} hw-id {nic.mac}")
            if nic.address:
                lines.append(f"set interfaces ethernet eth{number} address {nic.address}")
        configure = self.configure("\n".join([*lines, "commit", "save"]))
        return f"echo {wiring.machine_id} >/etc/machine-id\n{self.for_agent(configure)}"

    def configure(self, script: str) -> str:
        return watched("vbash -s", _SESSION + script, _COMPLAINTS)

    def for_agent(self, command: str) -> str:
        # What a session leaves under root's own group and umask locks every later session out.
        return f"umask 002; exec sg vyattacfg -c {quote(f'exec bash -c {quote(command)}')}"

    def login_shell(self) -> str:
        return 'exec runuser -l "${SUDO_USER:-vyos}"'

    def changes(self) -> tuple[Change, Change]:
        return self._route("203.0.113.0", "commit\nsave"), self._route("198.51.100.0", "commit")

    def _route(self, network: str, then: str) -> Change:
        make = self.configure(f"set protocols static route {network}/24 blackhole\n{then}")
        return Change(self.for_agent(make), f"ip route | grep -qF {network}/24", network)
