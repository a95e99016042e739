import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable

VISITS = "for _ in 1 2 3 4 5 6; do curl -fsS --noproxy '*' --max-time 10 http://lb/ || exit; done"


def assert_shared(visitor, seconds=None):
    reachable(visitor, "http://lb/", says="Shop on")
    for server in ("web1", "web2"):
        prints(visitor, VISITS, f"Shop on {server}", seconds=seconds)


def test_shared(nodes):
    """Visitors of lb are served by both hosts."""
    assert_shared(nodes["visitor"])


@pytest.mark.disruptive
def test_loss(nodes, lab):
    """Without either host, every visit is served by the other."""
    for lost, left in (("web1", "web2"), ("web2", "web1")):
        assert_shared(nodes["visitor"], seconds=60)
        lab.cut_link(lost, "lan")
        prints(nodes["visitor"], VISITS, f"Shop on {left}", seconds=60)
        lab.restore_link(lost, "lan")
