from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_jail(nodes):
    """The jail watches the portal's log, with the limits asked for."""
    prints(nodes["node1"], "fail2ban-client status portal", "/var/log/portal/auth.log")
    prints(nodes["node1"], "fail2ban-client get portal bantime", "3600")
    prints(
        nodes["node1"], "fail2ban-regex '2026-01-10 12:00:00 login failed for bob from 192.0.2.7' portal", "1 matched"
    )
