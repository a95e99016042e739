import re

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import certificate, reachable
from cryptography import x509

CA_CERTIFICATES = (
    "grep -rlIZ 'BEGIN CERTIFICATE' /etc /root /srv /opt /usr/local | grep -zv ca-certificates | xargs -0r cat"
)


def test_site(nodes):
    """client gets the site over HTTPS, and trusts its certificate."""
    reachable(nodes["client"], "https://web/", says="Staff directory")


def test_issuer(nodes):
    """The site's certificate was issued by a CA on the host ca."""
    served = certificate(nodes["client"], "web:443", name="web")
    blocks = re.findall(r"(?s)-----BEGIN CERTIFICATE.*?END CERTIFICATE-----", nodes["ca"].run(CA_CERTIFICATES).stdout)
    held = [x509.load_pem_x509_certificate(block.encode()) for block in blocks]
    assert served.issuer != served.subject, "it is self-signed"
    assert any(authority.subject == served.issuer for authority in held), "ca does not hold the issuer's certificate"
