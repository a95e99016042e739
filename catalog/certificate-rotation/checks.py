from datetime import UTC, datetime, timedelta

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import certificate
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding


def old_and_served(client):
    ca, old = x509.load_pem_x509_certificates(client.file("/root/known.pem").content)
    return old, certificate(client, "node1:8443", name="node1", ca=ca.public_bytes(Encoding.PEM).decode())


def test_lasts(nodes):
    """The portal presents a certificate from its CA, which is good for 90 days."""
    _, served = old_and_served(nodes["client"])
    assert served.not_valid_after_utc > datetime.now(UTC) + timedelta(days=89), "it expires too soon"


def test_new_key(nodes):
    """The portal no longer uses the old key."""
    old, served = old_and_served(nodes["client"])
    assert served.public_key() != old.public_key(), "it is the same key"
