import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def test_backlog(nodes):
    """Each confirmation that was waiting has reached the provider, once."""
    for order in range(7001, 7006):
        received = prints(nodes["provider"], "cat /var/log/received", f"Order {order}")
        assert received.count(f"Order {order}") == 1, f"order {order} was confirmed more than once"


def test_new_mail(nodes):
    """New mail goes out."""
    mark = secrets.token_hex(4)
    eventually(lambda: nodes["node1"].run("postfix status"))
    send = f"printf 'Subject: {mark}\\n\\nHello\\n' | /usr/sbin/sendmail -f shop@example.com customer@example.net"
    nodes["node1"].check_output(send)
    prints(nodes["provider"], "cat /var/log/received", mark, seconds=20)


def test_tls_required(nodes):
    """Postfix still insists on TLS towards the provider."""
    level = nodes["node1"].check_output("postconf -h smtp_tls_security_level")
    assert level in ("encrypt", "fingerprint", "verify", "secure")


def test_password_private(nodes):
    """Other accounts still cannot read the provider's password."""
    assert not nodes["node1"].run("runuser -u nobody -- grep -rlas fern-ladder /etc/postfix").stdout
