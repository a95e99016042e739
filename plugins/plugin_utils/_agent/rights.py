"""The account that an agent works as, and the shell that it gets."""

from __future__ import annotations

from collections.abc import Mapping
from shlex import join, quote
from typing import NamedTuple

from .._lab.platforms import PLATFORMS, Platform
from .._model.agent import Login

_SUDOERS = "/etc/sudoers.d/aftermath-agent"


class Screen(NamedTuple):
    """A terminal that an SSH client asked for."""

    kind: str
    columns: int
    rows: int


class Shell(NamedTuple):
    login: Login | None
    exported: Mapping[str, str]

    def script(self, command: str, screen: Screen | None = None, platform: Platform = PLATFORMS["linux"]) -> str:
        """What root must run so that `command` runs as the agent. An empty command is a login shell."""
        if screen:
            sized = f"stty cols {screen.columns} rows {screen.rows}\n" + (command or platform.login_shell())
            command = f"TERM={quote(screen.kind or 'dumb')} exec script -q -e -c {quote(sized)} /dev/null"
        if self.exported:
            command = f"export {join(f'{name}={value}' for name, value in self.exported.items())}; {command}"
        if not self.login:
            return platform.for_agent(command)
        # Unlike su and sudo, setpriv writes no log and opens no session, which would be changes of our own.
        become = f'setpriv --reuid={self.login.name} --regid="$(id -g {self.login.name})" --init-groups --reset-env'
        return f"""exec {become} /bin/sh -c 'cd || cd /; LANG=C.UTF-8 exec "$SHELL" -c "$0"' {quote(command)}"""

    def reboot_command(self, platform: Platform) -> str:
        return f"sudo -n {platform.reboot}" if self.login else platform.reboot


def setup_script(login: Login) -> str:
    """Make the account and its sudo rules. Rules that sudo rejects are not installed."""
    lines = ["set -e", f"id {login.name} >/dev/null 2>&1 || useradd -m -s /bin/bash {login.name}"]
    if login.sudo:
        rules = "".join(f"{login.name} ALL=(ALL:ALL) NOPASSWD: {rule}\n" for rule in login.sudo)
        lines += [f"rules={quote(rules)}", 'printf %s "$rules" | visudo -cf - >&2', "umask 337"]
        lines.append(f'printf %s "$rules" >{_SUDOERS}')
    return "\n".join(lines)
