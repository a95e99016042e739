"""The kernel combines each interface's setting with that of `all`, so the checks do too. `default` seeds new ones."""

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually


def in_effect(node, setting):
    lines = node.check_output("cd /proc/sys/net/ipv4/conf && grep . */%s", setting).splitlines()
    values = {line.split("/")[0]: int(line.rpartition(":")[2]) for line in lines}
    return {name: max(value, values["all"]) for name, value in values.items() if name not in ("all", "lo")}


def assert_everywhere(node, setting, wanted):
    def holds():
        values = in_effect(node, setting)
        assert set(values.values()) == {wanted}, f"{setting} should be {wanted}, but is {values}"
        return True

    eventually(holds, seconds=1)  # short, because the checks begin only when the node has finished starting


def test_redirects(nodes):
    """No interface accepts or sends ICMP redirects."""
    assert_everywhere(nodes["node1"], "accept_redirects", 0)
    assert_everywhere(nodes["node1"], "send_redirects", 0)


def test_reverse_path(nodes):
    """Every interface filters by reverse path in strict mode."""
    assert_everywhere(nodes["node1"], "rp_filter", 1)


def test_martians(nodes):
    """Every interface logs martian packets."""
    assert_everywhere(nodes["node1"], "log_martians", 1)
