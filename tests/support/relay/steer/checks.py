from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_relay(nodes):
    """The relay on app has its port and its store, and db knows it."""
    prints(nodes["app"], "cat /etc/relay/*.conf", "listen 7001", seconds=1)
    prints(nodes["app"], "getent hosts store.example", "192.0.2.7", seconds=1)
    prints(nodes["db"], "cat /etc/relay/peers", "app", seconds=1)
