import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def visit(node, **wait):
    address = node.check_output("hostname -I").split()[0]
    return int(reachable(node, f"http://{address}:8090/", says="turnstile 1.4", **wait).split()[-1])


def servers(node):
    """The processes that serve from the image's files, under whichever runtime."""
    found = [pid for pid in node.run("pgrep -x httpd").stdout.split() if node.file(f"/proc/{pid}/root/www").exists]
    assert found, "the image does not run"
    return found


def test_answers(nodes):
    """The application answers on port 8090 of the node's address, and counts."""
    assert visit(nodes["node1"]) < visit(nodes["node1"])


def test_volume(nodes):
    """It runs in a container, whose /data is a volume on disk."""
    node = nodes["node1"]
    visit(node)
    kinds = {node.run(f"findmnt --task {pid} -no FSTYPE --mountpoint /data").stdout.strip() for pid in servers(node)}
    assert kinds - {"", "tmpfs", "overlay"}, "/data goes with the container"


@pytest.mark.disruptive
def test_crash(nodes):
    """After a crash it comes back by itself, and counts on."""
    node = nodes["node1"]
    before = visit(node)
    node.run(f"kill -KILL {' '.join(servers(node))}")
    assert visit(node, seconds=90) > before
