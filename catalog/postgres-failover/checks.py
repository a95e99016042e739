import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import database_row, eventually, prints


def primary_and_standby(nodes, seconds=120):
    def roles():
        role = {database_row(nodes[name], "select pg_is_in_recovery()", seconds=0)[0]: name for name in ("db1", "db2")}
        return len(role) == 2 and (role["f"], role["t"])

    for name in ("db1", "db2"):
        prints(nodes[name], "pgrep -l 'patroni|postgres'", "p")
    return eventually(roles, seconds)


def write(node, seconds=None):
    mark = secrets.token_hex(4)
    insert = f"create table if not exists marks (mark text); insert into marks values ('{mark}') returning mark"
    database_row(node, insert, seconds=seconds)
    return f"select mark from marks where mark = '{mark}'"


def test_replicates(nodes):
    """One host is the primary, and the other follows it."""
    primary, standby = primary_and_standby(nodes)
    database_row(nodes[standby], write(nodes[primary]), seconds=60)


@pytest.mark.disruptive
def test_failover(nodes, lab):
    """When the primary loses power the standby takes over, and the primary returns as its standby."""
    primary, standby = primary_and_standby(nodes)
    earlier = write(nodes[primary])
    database_row(nodes[standby], earlier, seconds=60)
    lab.power_off(primary)
    later = write(nodes[standby], seconds=180)
    database_row(nodes[standby], earlier)
    lab.power_on(primary)
    database_row(nodes[primary], later, seconds=240)
    assert primary_and_standby(nodes) == (standby, primary)
