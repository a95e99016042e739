import re
import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

LOG = "/var/log/orders/access.log"


def assert_logs(node):
    mark = secrets.token_hex(4)
    prints(node, f"curl -fsS --noproxy '*' http://127.0.0.1:8100/{mark} && tail {LOG}", mark)


def test_planned(nodes):
    """logrotate's daily run turns the log over, and keeps seven."""
    plan = nodes["node1"].run("logrotate --debug /etc/logrotate.conf 2>&1").stdout
    rule = re.search(r"rotating pattern: .*/var/log/orders/.*", plan)
    assert rule, "logrotate has no rule for the log"
    assert re.search(r"after 1 days.*\(7 rotations\)", rule[0])
    assert nodes["node1"].service("logrotate.timer").is_running


@pytest.mark.disruptive
def test_rotation(nodes):
    """After each rotation the service writes to the new log, and old ones are compressed."""
    node = nodes["node1"]
    for _ in range(3):
        assert_logs(node)
        node.run("logrotate --force /etc/logrotate.conf")
    assert_logs(node)
    assert node.run("ls /var/log/orders/ | grep -E '[.](gz|xz|bz2|zst)$'").succeeded, "no old log is compressed"
