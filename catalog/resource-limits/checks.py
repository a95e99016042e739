from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def in_force(node, *properties):
    """What systemd applies now, whatever its files say."""
    prints(node, "systemctl is-active indexer", "active")
    return [node.check_output("systemctl show --value -p %s indexer", name) for name in properties]


def test_capped(nodes):
    """The running service has at most 200 MiB, 50 tasks and half a processor."""
    caps = in_force(nodes["node1"], "MemoryMax", "TasksMax", "CPUQuotaPerSecUSec")
    assert caps == [str(200 * 2**20), "50", "500ms"]


def test_descriptors(nodes):
    """Its process may open 8192 files."""
    (pid,) = in_force(nodes["node1"], "MainPID")
    assert nodes["node1"].check_output("prlimit --pid %s --nofile --noheadings --raw --output SOFT", pid) == "8192"
