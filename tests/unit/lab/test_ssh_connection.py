"""The shared SSH connection."""

import asyncio
import socket

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh import SshTarget
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh.connection import Connection
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh.way import Way
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import NodeUnreachableError


def test_one_that_is_dropped_during_its_login_has_merely_failed(tmp_path):
    async def reset_meanwhile(target):
        connection = Connection(target, tmp_path, ())
        login = asyncio.create_task(connection.open(Way(target)))
        await asyncio.sleep(0)
        connection.drop()
        try:
            await login
        finally:
            connection.close()

    with socket.create_server(("127.0.0.1", 0)) as silent:
        target = SshTarget(host="127.0.0.1", options=["-F", "/dev/null", "-p", str(silent.getsockname()[1])])
        with pytest.raises(NodeUnreachableError):
            asyncio.run(reset_meanwhile(target))
