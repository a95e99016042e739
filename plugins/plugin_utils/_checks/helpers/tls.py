"""The certificate that a server presents."""

from __future__ import annotations

from shlex import join, quote

from cryptography import x509
from testinfra.host import Host

from . import name_of, require, run_tool
from .waiting import eventually


def certificate(
    node: Host,
    target: str,
    *,
    name: str,
    ca: str | None = None,
    starttls: str | None = None,
    seconds: float | None = None,
) -> x509.Certificate:
    """Wait until `host:port` proves to `node` that it is `name`, and return its certificate.

    `ca` is the PEM text of the only authority to trust. Without it, the node's own store is used.
    """
    words = ["timeout", "20", "openssl", "s_client", "-connect", target, "-servername", name]
    words += ["-verify_hostname", name, "-verify_return_error", *(["-starttls", starttls] if starttls else [])]
    command = f"{join(words)} </dev/null"
    if ca is not None:
        require("BEGIN CERTIFICATE" in ca, f"the CA's certificate is no PEM text: {ca[:80]!r}")
        command = f"printf %s {quote(ca)} | {join(words)} -CAfile /dev/fd/3 -no-CApath -no-CAstore 3<&0 </dev/null"

    def attempt() -> x509.Certificate:
        result = run_tool(node, "openssl", command)
        shown = result.succeeded and "BEGIN CERTIFICATE" in result.stdout
        require(shown, f"{name_of(node)} does not accept {target} as {name}: {result.stderr.strip()[:300]}")
        return x509.load_pem_x509_certificate(result.stdout.encode())

    return eventually(attempt, seconds)
