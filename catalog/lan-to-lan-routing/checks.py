import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, refused, serving

DESK, SCANNER = "10.20.1.10", "10.20.2.10"


def test_both_ways(nodes):
    """The hosts of each LAN reach those of the other."""
    reachable(nodes["desk"], SCANNER)
    reachable(nodes["scanner"], DESK)


def test_own_address(nodes):
    """A connection from the office arrives under the host's own address."""
    with serving(nodes["scanner"], 7007):
        reachable(nodes["desk"], f"{SCANNER}:7007", says=DESK)


@pytest.mark.disruptive
def test_link_returns(nodes, lab):
    """The traffic takes the routers' link, and flows again after that link was down."""
    reachable(nodes["desk"], SCANNER)
    lab.cut_link("router1", "transit")
    refused(nodes["desk"], SCANNER, works_from=nodes["scanner"])
    lab.restore_link("router1", "transit")
    reachable(nodes["desk"], SCANNER, seconds=60)
