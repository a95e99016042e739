import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

ETCDCTL = "ETCDCTL_API=3 etcdctl --command-timeout 10s"


def test_members(nodes):
    """The members are etcd1, etcd2 and etcd4, and each can vote."""
    rows = [line.split(", ") for line in prints(nodes["etcd1"], f"{ETCDCTL} member list", "etcd4").splitlines()]
    assert sorted((row[2], row[1], row[5]) for row in rows) == [(f"etcd{n}", "started", "false") for n in (1, 2, 4)]


def test_data(nodes):
    """etcd4 has the old data."""
    prints(nodes["etcd4"], f"{ETCDCTL} get /shop/currency", "EUR")


@pytest.mark.disruptive
def test_loss(nodes, lab):
    """The cluster takes writes while etcd1 has no power."""
    test_data(nodes)
    lab.power_off("etcd1")
    mark = secrets.token_hex(4)
    prints(nodes["etcd4"], f"{ETCDCTL} put /mark {mark}", "OK", seconds=90)
    prints(nodes["etcd2"], f"{ETCDCTL} get /mark", mark)
