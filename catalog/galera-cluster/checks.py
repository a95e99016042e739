import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import database_row


def row(node, query, seconds=None):
    return database_row(node, query, engine="mysql", seconds=seconds)


def assert_replicates(writer, reader, seconds=None):
    mark = secrets.token_hex(4)
    table = "create database if not exists checks; create table if not exists checks.marks (mark char(8) primary key)"
    row(writer, f"{table}; replace into checks.marks values ('{mark}'); select 1", seconds)
    row(reader, f"select mark from checks.marks where mark = '{mark}'", seconds)


def assert_whole(nodes):
    size = "select 1 from information_schema.global_status where variable_name = 'wsrep_cluster_size'"
    for name in ("db1", "db2", "db3"):
        row(nodes[name], f"{size} and variable_value = 3")


def test_writes(nodes):
    """The three are one cluster, and what is written on each arrives on the next."""
    assert_whole(nodes)
    for writer, reader in (("db1", "db2"), ("db2", "db3"), ("db3", "db1")):
        assert_replicates(nodes[writer], nodes[reader])


@pytest.mark.disruptive
def test_loss(nodes, lab):
    """Two go on while db1 has no power, and db1 catches up afterwards."""
    assert_whole(nodes)
    lab.power_off("db1")
    assert_replicates(nodes["db2"], nodes["db3"], seconds=90)
    lab.power_on("db1")
    assert_replicates(nodes["db3"], nodes["db1"], seconds=180)
