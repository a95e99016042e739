"""Removing a lab from the cloud, by its record and its mark."""

from __future__ import annotations

import time
from contextlib import closing, suppress
from pathlib import Path

from ..._model.errors import AftermathError, HarnessError
from ..provider import Resource
from .cloud import Cloud, Json
from .errors import CloudError, InUseError, NotFoundError, PassingError
from .maker import INTERFACE, SITE, interfaces
from .owned import KINDS, NETWORK, ROUTER, SERVER, Kind, Owned
from .pending import Pending
from .site import Site

_PAUSE = 1


def destroy(folder: Path, resources: list[Resource]) -> None:
    sites = [Site.model_validate_json(it.id) for it in resources if it.kind == SITE]
    if len(resources) == len(sites):
        return
    site = sites[0]
    try:
        with closing(Cloud(site)) as cloud:
            _require_same_owner(site, cloud.site)
            _Teardown(Owned(cloud, site.lab_id), resources).run(Pending(folder))
    except AftermathError as error:
        raise HarnessError(f"Lab {site.lab_id} is not removed; `aftermath gc` tries again. {error}") from error


def _require_same_owner(then: Site, now: Site) -> None:
    """Seen from elsewhere, the lab would seem to be gone."""
    for kind, old, new in (("project", then.project_id, now.project_id), ("user", then.user_id, now.user_id)):
        if old != new:
            raise HarnessError(f"It belongs to the {kind} {old}, but {then.label} now leads to the {kind} {new}.")


class _Teardown:
    def __init__(self, owned: Owned, resources: list[Resource]) -> None:
        self._owned, self._cloud = owned, owned.cloud
        self._names = {key: [it.id for it in resources if it.kind == key] for key in KINDS}
        self._timeouts = owned.cloud.site.timeouts

    def run(self, pending: Pending) -> None:
        pending.wait(2 * self._timeouts.request, self._count)
        problems = [problem for kind in KINDS.values() if self._names[kind.key] for problem in self._clear(kind)]
        if problems:
            raise HarnessError(" ".join(problems[:5]))

    def _count(self, key: str, name: str) -> int:
        return len(interfaces(self._cloud, name) if key == INTERFACE else self._owned.named(KINDS[key], name))

    def _clear(self, kind: Kind) -> list[str]:
        """Remove until the cloud lists none, and return why some stay. One that stays does not spare the others."""
        deadline = time.monotonic() + (self._timeouts.server if kind == SERVER else self._timeouts.request)
        asked: set[str] = set()
        refused: dict[str, CloudError] = {}
        while found := self._owned.all(kind, self._names[kind.key]):
            hopeless = all(it["id"] in refused and not isinstance(refused[it["id"]], InUseError) for it in found)
            if hopeless or (time.monotonic() > deadline and all(it["id"] in asked for it in found)):
                return [
                    f"The {kind.key} {it['id']} stays: {refused.get(it['id'], 'it is slow to go.')}" for it in found
                ]
            if any(it["id"] in asked for it in found):
                time.sleep(_PAUSE)
            for item in found:
                asked.add(item["id"])
                try:
                    self._remove(kind, item)
                    refused.pop(item["id"], None)
                except PassingError:
                    raise
                except CloudError as error:
                    refused[item["id"]] = error
        return []

    def _remove(self, kind: Kind, item: Json) -> None:
        if item.get("OS-EXT-STS:task_state") == "deleting":
            return
        if kind == ROUTER:
            self._detach(item["id"])
        self._cloud.delete(kind.service, f"{kind.path}/{item['id']}")

    def _detach(self, router: str) -> None:
        ours = {network["id"] for network in self._owned.all(NETWORK, self._names[NETWORK.key])}
        for port in interfaces(self._cloud, router):
            if port["network_id"] in ours:
                with suppress(NotFoundError):
                    path = f"{ROUTER.path}/{router}/remove_router_interface"
                    self._cloud.call("network", "PUT", path, {"port_id": port["id"]})
