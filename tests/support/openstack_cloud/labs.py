"""Labs whose servers have no guest behind them."""

from contextlib import contextmanager
from unittest.mock import AsyncMock, patch

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.provider import OpenStackProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.ssh import SshNode
from support.provider import ONE_NODE, provider_lab

ON_A_NETWORK = {"networks": {"lan": "10.0.2.0/24"}, "nodes": {"node1": {"networks": {"lan": "10.0.2.1"}}}}


def spec_with(settings, folder, layout=ONE_NODE):
    return {**layout, "provider": "openstack", "settings": OpenStackProvider().read_settings(settings, folder)}


@contextmanager
def unbooted_lab(settings, folder, layout=ONE_NODE):
    with (
        patch.object(SshNode, "wait_until_started", AsyncMock()),
        provider_lab(spec_with(settings, folder, layout)) as lab,
    ):
        yield lab


def mark_of(lab):
    return next(it.id for it in lab.resources if it.kind == "keypair").removesuffix("-key")
