"""The certificate authorities that the system trusts, or will at the next update of its bundle."""

from __future__ import annotations

from collections import defaultdict

from ..._model.state import Authority, State
from ..probe import Look, Probe

_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem")
_ANCHORS = (
    "/usr/local/share/ca-certificates/**/*.crt",
    "/etc/pki/ca-trust/source/anchors/*",
    "/etc/pki/trust/anchors/*",
)


def _parse(look: Look, state: State) -> None:
    tree = look.tree
    bundles = {tree.resolve(path) for path in _BUNDLES}
    # OpenSSL also trusts whatever a link named after a hash points to.
    hashed = [tree.resolve(path) for path in tree.glob("/etc/ssl/certs/????????.?")]
    sources = defaultdict(list)
    certificates = {}
    for path in sorted({*bundles, *hashed, *tree.glob(*_ANCHORS)}):
        file = tree.files.get(tree.resolve(path))
        for certificate in file.details.certificates if file else ():
            certificates[certificate.fingerprint] = certificate
            if path not in bundles:
                sources[certificate.fingerprint].append(path)
    for fingerprint, certificate in certificates.items():
        state.authorities[fingerprint] = Authority(
            subject=certificate.subject, public_key=certificate.public_key, files=tuple(sources[fingerprint])
        )


PROBE = Probe(("authorities",), _parse)
