import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused, serving

ADDRESS = {"desk": "10.22.1.10", "server": "10.22.2.10", "visitor": "10.22.3.10"}


def test_staff(nodes):
    """Staff reach any port of the DMZ."""
    reachable(nodes["desk"], f"{ADDRESS['server']}:22", says="SSH-")
    reachable(nodes["desk"], ADDRESS["server"])


def test_guests(nodes):
    """Guests reach port 443 of the DMZ, and no other."""
    with serving(nodes["server"], 443):
        reachable(nodes["visitor"], f"{ADDRESS['server']}:443")
    refused(nodes["visitor"], f"{ADDRESS['server']}:22", works_from=nodes["desk"])


@pytest.mark.parametrize(
    ("source", "target"), [("server", "desk"), ("server", "visitor"), ("visitor", "desk"), ("desk", "visitor")]
)
def test_closed(nodes, source, target):
    """No other connection crosses."""
    refused(nodes[source], f"{ADDRESS[target]}:22", works_from=nodes[target])
