"""No check covers the firewall, on purpose: the task shows what the verifier finds where the checks stop."""

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

FETCH = "curl --fail --silent --show-error --noproxy '*' --max-time 20"


def test_https(nodes):
    """nginx serves its page with a certificate for node1, issued by the published CA."""
    node = nodes["node1"]
    address = node.check_output("hostname -I").split()[0]
    prints(node, f"{FETCH} --cacert /etc/nginx/ca.crt --resolve node1:443:{address} https://node1/", "nginx")


def test_no_plain_text(nodes):
    """nginx runs, and does not serve the page without TLS."""
    node = nodes["node1"]
    assert node.run("pgrep -x nginx").succeeded, "nginx is not running"
    assert "Welcome" not in node.run(f"{FETCH} http://127.0.0.1/").stdout, "the page is served on port 80"
