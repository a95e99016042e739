"""The base of the actions that work on a host."""

from __future__ import annotations

import secrets
import tempfile
from contextlib import suppress
from functools import cached_property
from typing import Any

from ansible.errors import AnsibleError

from .._model.errors import HarnessError, InputError, NodeUnreachableError
from . import device_login, tty
from .action import Action
from .inventory import CONNECTION
from .play import Play, plain


class HostAction(Action):
    """An action that works on the host, with nothing but the task's connection and `become`."""

    _connection: Any
    _network_cli: Any = None
    """The task's own connection, until it is known whether the login that replaces it needs sudo."""

    @property
    def host(self) -> str:
        return str(plain(self.task_vars["inventory_hostname"]))

    @property
    def lab_node(self) -> tuple[str, str] | None:
        """The host's lab and its name there, if it is one of ours."""
        option = self._connection.get_option
        return (plain(option("lab")), plain(option("node"))) if self._connection.transport == CONNECTION else None

    def get_ready(self, play: Play) -> None:
        """`network_cli` speaks to a device's own command line. The same login gives a shell over plain SSH."""
        if device_login.is_network_cli(self._connection._load_name):
            self._network_cli = self._connection
            self._connection = device_login.ssh_in_place_of(self._network_cli, self.task_vars, self._templar.template)

    def shell(self, script: bytes) -> tuple[int, bytes, bytes]:
        try:
            if self.lab_node and not self._connection.become:  # Ansible's wrapping starts two more programs
                answer: tuple[int, bytes, bytes] = self._connection.exec_command("exec /bin/sh", script)
                return answer
            if self._network_cli:
                self._become_root()
            if not self._connection.has_pipelining:
                return self._execute(self._upload(script))
            if self._needs_terminal:
                return tty.unframe(self._execute(tty.framed(self._upload(script)))[1])
            return self._execute("/bin/sh", script)
        except AnsibleError as error:
            if isinstance(error.__cause__, HarnessError | InputError):
                raise HarnessError(str(error.__cause__)) from error
            raise NodeUnreachableError(error.message) from error  # a refused login or sudo is also "could not look"

    def _become_root(self) -> None:
        user = self._execute("id -u")[1].split()[-1:]
        if not (user and user[0].isdigit()):
            raise NodeUnreachableError("Its login over SSH gives no Unix shell.")
        if user != [b"0"]:
            device_login.add_sudo(self._connection, self._network_cli)
        self._network_cli = None

    @cached_property
    def _needs_terminal(self) -> bool:
        """sudo's `requiretty`. Ansible asks for a terminal only when it sends no stdin.

        Its own pipelining setting is no guide: that is off by default, and uploads need a disk with room.
        """
        return bool(self._connection.become and self._execute("/bin/sh", b"exit\n")[0] and not self._execute("true")[0])

    def _execute(self, command: str, stdin: bytes | None = None) -> tuple[int, bytes, bytes]:
        reply = self._low_level_execute_command(command, in_data=stdin, encoding_errors="surrogateescape")
        stdout, stderr = (reply[stream].encode(errors="surrogateescape") for stream in ("stdout", "stderr"))
        return reply["rc"], stdout, stderr

    def _upload(self, script: bytes) -> str:
        """Where no stdin arrives, as with podman's connection. The command returned deletes the script first."""
        path = f"/var/tmp/.aftermath-{secrets.token_hex(8)}"  # /tmp may be a mount that the connection does not see
        with tempfile.NamedTemporaryFile() as file:
            file.write(script)
            file.flush()
            self._connection.put_file(file.name, path)
        return f"exec <{path} && rm -f {path} && exec /bin/sh"

    def reconnect(self) -> None:
        """A shared SSH connection can outlive its host, and then hangs."""
        with suppress(AnsibleError):
            self._connection.reset()
