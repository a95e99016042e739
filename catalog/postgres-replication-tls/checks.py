import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import database_row


def assert_replicates(nodes, seconds=None):
    item = secrets.token_hex(4)
    database_row(nodes["db1"], f"insert into orders values ('{item}') returning item", seconds=seconds)
    database_row(nodes["db2"], f"select item from orders where item = '{item}'", seconds=seconds)
    return item


def test_streams(nodes):
    """db2 is a standby, with the old orders and each new one."""
    assert database_row(nodes["db2"], "select pg_is_in_recovery()") == ("t",)
    database_row(nodes["db2"], "select item from orders where item = 'first'")
    assert_replicates(nodes)


def test_tls(nodes):
    """The stream is encrypted."""
    query = "select bool_and(ssl) from pg_stat_replication join pg_stat_ssl using (pid) having count(*) > 0"
    assert database_row(nodes["db1"], query) == ("t",)


@pytest.mark.disruptive
def test_loss(nodes, lab):
    """db2 answers while db1 has no power, and follows it again afterwards."""
    item = assert_replicates(nodes)
    lab.power_off("db1")
    database_row(nodes["db2"], f"select item from orders where item = '{item}'")
    lab.power_on("db1")
    assert_replicates(nodes, seconds=120)
