import os

import pytest


@pytest.fixture(scope="session")
def openstack():
    if os.geteuid():
        pytest.fail("The test cloud's container needs root.")
    from support.openstack_cloud.project import running_openstack

    with running_openstack() as running:
        yield running


@pytest.fixture
def cloud(openstack, monkeypatch):
    """The test cloud. A test must leave the project as it found it."""
    for name in [name for name in os.environ if name.startswith("OS_")]:
        monkeypatch.delenv(name)
    before = openstack.team.holdings()
    openstack.front.requests.clear()
    yield openstack
    openstack.front.fault = None
    assert openstack.team.holdings() == before
