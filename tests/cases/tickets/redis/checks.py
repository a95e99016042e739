from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

CLI = "REDISCLI_AUTH=$(cat /etc/shop/redis.pass) redis-cli "


def test_password(nodes):
    """Redis answers with the password and not without."""
    prints(nodes["node1"], CLI + "ping", "PONG")
    assert "NOAUTH" in nodes["node1"].run("redis-cli ping 2>&1").stdout


def test_settings(nodes):
    """Memory is capped and the append-only file is on."""
    prints(nodes["node1"], CLI + "config get maxmemory", "67108864")
    prints(nodes["node1"], CLI + "config get appendonly", "yes")
