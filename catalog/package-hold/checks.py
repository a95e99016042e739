import re

import pytest


@pytest.fixture(scope="module")
def upgrade(nodes):
    return nodes["node1"].run("apt-get --simulate dist-upgrade")


def test_held(nodes, upgrade):
    """An upgrade of the whole system leaves billing-agent at version 1.0."""
    assert nodes["node1"].package("billing-agent").version == "1.0"
    assert upgrade.succeeded
    assert not re.search(r"(?m)^(Inst|Remv) billing-agent ", upgrade.stdout), "apt would replace it"


def test_others_move(upgrade):
    """The same upgrade brings another package from that repository up to date."""
    assert re.search(r"(?m)^Inst metrics-agent ", upgrade.stdout), "apt would not upgrade metrics-agent"
