"""VyOS."""

from __future__ import annotations

from shlex import quote

from .base import Change, Platform, Wiring, debian_sources, fed

_FAILED = "aftermath: that command failed"
# The template makes `exit` leave configuration mode, and a rejected command does not end the script.
_SESSION = f"""source /opt/vyatta/etc/functions/script-template
configure
trap 'cli-shell-api teardownSession || :' EXIT
trap 'echo "{_FAILED}"' ERR
"""
# set, delete, commit and save lose their programs' status, so their words count too. Those start a line, which a
# value that `show` or `compare` prints never does.
_COMPLAINTS = (
    "(Set|Delete|Commit|Comment|Copy|Rename|Move|Discard|Edit|Show) failed$",
    "(Invalid|Ambiguous|Incomplete) command:",
    "Configuration path: ",
    "Need to specify the config node",
    "Configuration system temporarily locked",
    "Failed to (generate committed config|clear committed markers|set up config session)",
    "Cannot commit",
    "Traceback .most recent call last",
)
_WATCH = f"""/^ *({"|".join(_COMPLAINTS)})/ {{ failed = 1 }}
/{_FAILED}$/ {{ if (last == "No configuration changes to commit") {{ last = ""; next }} failed = 1 }}
{{ print; last = $0 }}
END {{ exit failed }}"""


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
        return f"echo {wiring.machine_id} >/etc/machine-id\n{debian_sources(wiring)}{self.for_agent(configure)}"

    def configure(self, script: str) -> str:
        return "set -o pipefail\n" + fed("vbash -s", f"{_SESSION}{script}\n\n:", f" 2>&1 | awk {quote(_WATCH)}")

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
