from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

FETCH = "curl --fail --silent --show-error --noproxy '*' --max-time 5"


def assert_serves(visitor, site):
    for path in ("/", "/pages/7?print=1"):
        prints(visitor, f"{FETCH} -H 'Host: {site}.example.com' 'http://node1{path}'", f"This is the {site}: {path}")


def test_wiki(nodes):
    """Visitors of the wiki get its pages."""
    assert_serves(nodes["visitor"], "wiki")


def test_other_sites(nodes):
    """The shop and the status page still work."""
    assert_serves(nodes["visitor"], "shop")
    assert_serves(nodes["visitor"], "status")


def test_only_through_nginx(nodes):
    """No application can be reached past the proxy."""
    assert_serves(nodes["visitor"], "shop")
    for port in (8101, 8102, 8103):
        attempt = nodes["visitor"].run(f"{FETCH} -H 'Host: wiki.example.com' http://node1:{port}/")
        assert attempt.failed, f"port {port} is open to the network"
