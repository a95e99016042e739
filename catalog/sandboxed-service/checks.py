import re

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def visit(node):
    return int(reachable(node, "127.0.0.1:8017", says="visitor").split()[1])


def process(node):
    visit(node)
    return node.check_output("systemctl show --value -p MainPID quotes")


def test_counts(nodes):
    """The service answers, and counts on from where it was."""
    assert 4100 < visit(nodes["node1"]) < visit(nodes["node1"])


def test_unprivileged(nodes):
    """It is not root, has no capability, and cannot gain any."""
    node = nodes["node1"]
    status = dict(re.findall(r"(\w+):\t(\w+)", node.check_output(f"cat /proc/{process(node)}/status")))
    assert (status["Uid"] != "0", int(status["CapEff"], 16), status["NoNewPrivs"]) == (True, 0, "1")


def test_confined(nodes):
    """It sees nothing in /home, and even root could not write to its /etc or /usr."""
    node = nodes["node1"]
    inside = f"nsenter --mount --target {process(node)}"
    assert "analyst" not in node.check_output(f"{inside} ls /home")
    assert node.check_output(f"{inside} find /etc /usr -maxdepth 0 -writable") == ""
