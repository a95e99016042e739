from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

SQL = "mariadb -N -h 127.0.0.1 -u crm -pCrm-77xQ-2291 crm -e "


def test_database(nodes):
    """crm reads its table, and the limit is 300."""
    prints(nodes["node1"], SQL + "'SELECT name FROM customers'", "Acme")
    prints(nodes["node1"], SQL + "'SELECT @@max_connections'", "300")
