"""Reaches a lab's node through its supervisor."""

from __future__ import annotations

DOCUMENTATION = r"""
name: node
short_description: Run tasks on a node of an Aftermath lab
description:
  - Runs commands as root over the lab's control channel, which does not use the node's network. It works when the node
    is firewalled or its SSH server is dead.
  - Commands are not part of the agent's trace.
  - The C(aftermath.lab.create) playbook writes an inventory that uses this plugin.
author: Aftermath contributors
version_added: 0.1.0
extends_documentation_fragment:
  - ansible.builtin.connection_pipelining
options:
  lab:
    description: The lab's id, as C(aftermath labs) lists it.
    type: str
    required: true
    vars:
      - name: aftermath_lab
  node:
    description: The node's name in the lab.
    type: str
    vars:
      - name: inventory_hostname
      - name: ansible_host
  command_timeout:
    description: Seconds after which a command is killed, and the node counts as unreachable.
    type: int
    default: 3600
    vars:
      - name: ansible_command_timeout
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.connection import ConnectionBase
from ansible.utils.display import Display

from ..plugin_utils._model.errors import AftermathError, NodeUnreachableError
from ..plugin_utils._supervisor.client import LabClient
from ..plugin_utils._trial.transport import Transport


class Connection(ConnectionBase):  # type: ignore[misc]
    transport = "aftermath.lab.node"
    has_pipelining = True
    default_user = "root"

    def _connect(self) -> Self:
        """There is nothing to hold open: each call goes to the supervisor anew."""
        self._connected = True
        return self

    def close(self) -> None:
        self._connected = False

    def reset(self) -> None:
        self.close()

    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        with self._node(f"EXEC {cmd}") as node:
            return node.run(cmd, in_data or b"")

    def put_file(self, in_path: str, out_path: str) -> None:
        with self._node(f"PUT {in_path} TO {out_path}") as node:
            node.put(Path(in_path), out_path)

    def fetch_file(self, in_path: str, out_path: str) -> None:
        with self._node(f"FETCH {in_path} TO {out_path}") as node:
            node.fetch(in_path, Path(out_path))

    @contextmanager
    def _node(self, action: str) -> Iterator[Transport]:
        name = self.get_option("node")
        Display().vvv(action, host=name)
        try:
            yield Transport(LabClient(self.get_option("lab")), name, self.get_option("command_timeout"))
        except NodeUnreachableError as error:
            raise AnsibleConnectionFailure(str(error)) from error
        except (AftermathError, OSError) as error:
            raise AnsibleError(str(error)) from error
