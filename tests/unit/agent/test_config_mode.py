"""Scripts for a node's configuration mode, from a solution and from an agent."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms import PLATFORMS
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import Step
from support.faulty import ScriptedNode
from support.handover import work

SCRIPT = "set system host-name gate"


class Router(ScriptedNode):
    platform = PLATFORMS["vyos"]
    received = ()

    async def start(self, command, label=""):
        self.received += (command,)
        return await super().start("true")


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ("replay", [{"node": "node1", "config": SCRIPT}]),
        ({"agent": "command", "command": f"aftermath exec --config node1 -- '{SCRIPT}'"}, []),
    ],
    ids=["solution", "exec"],
)
def test_what_is_traced_is_what_runs_in_the_vendors_group(tmp_path, settings, steps):
    router = Router("node1")
    (command,) = work(tmp_path, settings, nodes=[router], steps=steps).commands
    assert command.command == router.platform.configure(SCRIPT)
    assert router.received == (router.platform.for_agent(command.command),)


@pytest.mark.parametrize(
    ("step", "complaint"), [({}, "'run' is required"), ({"run": "a", "config": "b"}, "only one of")]
)
def test_a_step_is_of_one_kind(step, complaint):
    with pytest.raises(InputError, match=complaint):
        userfile.parse(step, Step, "step")
