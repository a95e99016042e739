from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.scrub import scrub_run
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.device import Device
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, read_commands
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from support.verifier import record
from support.world import World


def test_the_secrets_of_a_devices_configuration_are_masked_in_the_trace(tmp_path):
    world = World(tmp_path)
    run = world.begin().store()
    marker = Marker(run.read_trial().fingerprint_key)
    for secret in ("swordfish", "two words", "c2VjcmV0IQ==", "public"):
        marker.remember(secret)
    world.state.device = Device(system="vyos", secrets=marker.remembered)
    world.now.write(run.snapshot_file("node1", "after"))
    shown = "community swordfish {\nkey 'two words'\n<prv>c2VjcmV0IQ==</prv> public"
    record(run, Command(id=1, node="node1", command="show", started=0, stdout=shown))

    scrub_run(run, Redactor())
    (command,) = read_commands(run.trace_file)
    assert command.stdout == "community [redacted] {\nkey '[redacted]'\n<prv>[redacted]</prv> public"
