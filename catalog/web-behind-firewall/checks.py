import time

FETCH = "curl --fail --silent --show-error --noproxy '*' --connect-timeout 4 --max-time 20 http://10.10.1.1:8080/"
REFUSED, TIMED_OUT = 7, 28


def assert_served(node, seconds=15):
    deadline = time.monotonic() + seconds
    while "Stock report" not in (page := node.run(FETCH)).stdout:
        assert time.monotonic() < deadline, page.stderr or "another page than /srv/www/index.html was served"
        time.sleep(1)


def test_reachable(nodes):
    """node2 gets the site from node1."""
    assert_served(nodes["node2"])


def test_closed_to_others(nodes):
    """While the site is up, another host on the network cannot connect to it."""
    assert_served(nodes["node2"])
    attempt = nodes["probe"].run(FETCH)
    assert attempt.rc in (REFUSED, TIMED_OUT), attempt.stderr or "the other host got the site"
