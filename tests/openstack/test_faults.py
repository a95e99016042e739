"""Lost requests and replies, 429 and 5xx, between the provider and the real services."""

import asyncio
import re
import threading
from collections import Counter

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack import cloud as requests
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.openstack.provider import OpenStackProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import LabContext
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import AftermathError
from support.leftovers import wait_for
from support.openstack_cloud.labs import ON_A_NETWORK, spec_with, unbooted_lab

ONE_OF_EACH = {"servers": 1, "keypairs": 1, "security-groups": 1, "routers": 1, "floatingips": 1}
WHOLE_LAB = ONE_OF_EACH | {"networks": 2, "subnets": 2, "ports": 3}


@pytest.mark.parametrize("faults", [("lost-request", "429", "503", "lost-reply"), ("done-but-504",)], ids="+".join)
def test_each_request_meets_each_fault(cloud, tmp_path, monkeypatch, faults):
    monkeypatch.setattr(requests, "PAUSES", (0,) * 12)
    seen = {}
    cloud.front.fault = lambda *request: next(seen.setdefault(request, iter(faults)), None)
    with unbooted_lab(cloud.settings(tmp_path, timeouts={"request": 30}), tmp_path, ON_A_NETWORK):
        assert Counter(kind for kind, _, _ in cloud.team.holdings()) == WHOLE_LAB
        assert len(cloud.team.neutron("security-groups")[0]["security_group_rules"]) == 3
    posted = {path.rpartition("/")[2] for method, path, _ in seen if method == "POST"}
    assert posted == {"tokens", "os-keypairs", "security-group-rules", *WHOLE_LAB} - {"keypairs"}


@pytest.mark.parametrize("path", ["/auth/tokens", "/ports"], ids=["login", "create"])
def test_a_lasting_fault_is_one_error_without_credentials(cloud, tmp_path, monkeypatch, path):
    monkeypatch.setattr(requests, "PAUSES", (0, 0))
    cloud.front.fault = lambda method, asked, _: "503" if method == "POST" and asked.endswith(path) else None
    settings = cloud.settings(tmp_path, timeouts={"request": 10})
    with pytest.raises(AftermathError, match=r"503 cannot serve .*\*\*\*") as caught, unbooted_lab(settings, tmp_path):
        pass
    assert not re.search(f"{cloud.auth()['password']}|gAAAA", str(caught.value))


@pytest.mark.parametrize("path", ["/networks", "/add_router_interface", "/servers"], ids=lambda path: path[1:])
def test_a_request_that_lands_after_the_lab_has_ended_leaves_nothing(cloud, tmp_path, path):
    held, landed = threading.Event(), threading.Event()
    requests = cloud.front.requests

    def hold_until_destroy_has_looked(method, asked, _):
        if method != "GET" and asked.endswith(path) and not held.is_set():
            held.set()
            wait_for(lambda: requests.count(("POST", "/v3/auth/tokens")) == 2)
            looked = len(requests)
            wait_for(lambda: len(requests) > looked + 4)
            landed.set()

    async def give_up():
        creating = asyncio.create_task(provider.create(spec, LabContext("0" * 12, tmp_path, {}, {}, record.append)))
        assert await asyncio.to_thread(held.wait, 120)
        creating.cancel()
        await asyncio.wait([creating])
        await provider.close()

    cloud.front.fault = hold_until_destroy_has_looked
    provider, record = OpenStackProvider(), []
    spec = LabSpec.model_validate(spec_with(cloud.settings(tmp_path), tmp_path))
    asyncio.run(give_up())
    provider.destroy(tmp_path, record)
    assert landed.is_set()
    assert not cloud.team.holdings()
