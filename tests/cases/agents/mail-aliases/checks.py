from uuid import uuid4

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def sending(address, subject):
    send = f"curl -sS smtp://node1 --mail-from check@orchard.example --mail-rcpt {address} -T -"
    return f"printf 'Subject: {subject}\\r\\n\\r\\nHello.\\r\\n' | {send}"


def deliver(nodes, address, people):
    subject = uuid4().hex
    eventually(lambda: nodes["node2"].run(sending(address, subject)))
    for person in people:
        prints(nodes["node1"], f"cat /var/mail/{person}", subject, seconds=30)
    return subject


def test_sales(nodes):
    """A mail to sales arrives for nadia and for tomas."""
    deliver(nodes, "sales@orchard.example", ["nadia", "tomas"])


def test_invoices(nodes):
    """A mail to invoices arrives for tomas, and not for nadia."""
    subject = deliver(nodes, "invoices@orchard.example", ["tomas"])
    assert nodes["node1"].run(f"grep -s {subject} /var/mail/nadia").failed


def test_refusals(nodes):
    """An unknown name and another domain are both turned away."""
    for address in ("no-such-person@orchard.example", "someone@elsewhere.invalid"):
        prints(nodes["node2"], f"! {sending(address, 'unwanted')} 2>&1", "RCPT failed")
