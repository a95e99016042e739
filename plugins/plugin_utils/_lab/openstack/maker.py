"""Creating one resource exactly once, whatever becomes of the requests."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from ..._model.errors import AftermathError
from ..provider import LabContext, Resource
from .cloud import Cloud, Json
from .errors import InUseError, PassingError, ThrottledError
from .owned import Kind, Owned
from .pending import Pending

T = TypeVar("T")

SITE = "site"
INTERFACE = "interface"


class Maker:
    def __init__(self, cloud: Cloud, context: LabContext) -> None:
        self.cloud, self.owned = cloud, Owned(cloud, context.lab_id)
        self._context, self._pending = context, Pending(context.folder)
        self._noting = threading.Lock()
        self._note(lambda: context.record(Resource(SITE, cloud.site.model_dump_json())))

    def stop(self) -> None:
        """From now on nothing is written to the lab's folder, and each request that may yet be sent is pending."""
        with self._noting:
            self.cloud.stopped.set()

    def make(self, kind: Kind, part: str, **fields: object) -> Json:
        name = self.owned.name(part)
        body = {kind.key: fields | self.owned.marking(kind, name)}
        self._note(lambda: self._context.record(Resource(kind.key, name)))
        made = self._once(
            kind.key,
            name,
            lambda: self.cloud.once(kind.service, "POST", kind.path, body)[kind.key],
            lambda: self.owned.named(kind, name),
        )
        if kind.service == "network":
            self.cloud.call("network", "PUT", f"{kind.path}/{made['id']}/tags", {"tags": [self.owned.mark]})
        return made

    def attach(self, router: str, subnet: str) -> None:
        self._once(
            INTERFACE,
            router,
            lambda: self.cloud.once("network", "PUT", f"/routers/{router}/add_router_interface", {"subnet_id": subnet}),
            lambda: interfaces(self.cloud, router),
        )

    def add_rule(self, group: str, **fields: object) -> None:
        """A rule goes with its group, and Neutron refuses a second one that is the same."""
        rule = {"security_group_id": group, "ethertype": "IPv4", **fields}
        with suppress(InUseError):
            self.cloud.call("network", "POST", "/security-group-rules", {"security_group_rule": rule})

    def _once(self, kind: str, name: str, send: Callable[[], Json], look: Callable[[], list[Json]]) -> Json:
        in_doubt = False

        def attempt() -> Json:
            nonlocal in_doubt
            if in_doubt and (found := look()):
                return found[0]
            note = self._note(lambda: self._pending.open(kind, name))
            try:
                made = send()
            except ThrottledError:
                note.unlink(missing_ok=True)
                raise
            except PassingError:
                in_doubt = True
                raise
            except AftermathError:
                note.unlink(missing_ok=True)
                # An earlier request may have got through meanwhile, and be what this one clashed with.
                if in_doubt and (found := look()):
                    return found[0]
                raise
            if not in_doubt:  # or else this resource would pass for the effect of the earlier request
                note.unlink(missing_ok=True)
            return made

        return self.cloud.retrying(attempt)

    def _note(self, write: Callable[[], T]) -> T:
        with self._noting:
            self.cloud.pause(0)
            return write()


def interfaces(cloud: Cloud, router: str) -> list[Json]:
    ports = cloud.listed("network", "/ports", "ports", device_id=router)
    inward = (
        "network:router_interface",
        "network:router_interface_distributed",
        "network:ha_router_replicated_interface",
    )
    return [port for port in ports if port["device_id"] == router and port["device_owner"] in inward]
