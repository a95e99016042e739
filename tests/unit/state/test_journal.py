from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File, Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import Tree
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.probe import Look
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.probes.journal import PROBE


def test_what_was_logged_earlier_in_the_baselines_own_second_is_not_read():
    """Ansible logs each module's arguments, and the last task before a baseline may hold a password."""
    baseline = Snapshot(Header(node="node1", clock=1700000000.75))
    look = Look(Header(node="node1"), Marker("00"), baseline, thorough=True)
    look.tree = Tree({"/run/systemd/journal": File("d", 0o755, 0, 0, 0, 0.0, 1)})
    assert "--since @1700000000.750000" in PROBE.script(look)
