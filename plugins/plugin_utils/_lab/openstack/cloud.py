"""Requests to a cloud. openstacksdk logs in and finds the services; what is repeated is decided here. All blocks."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from urllib.parse import parse_qs, urlsplit

from ..._model.errors import HarnessError, InputError
from .errors import CloudError, NotFoundError, PassingError, refusal
from .site import Site

if TYPE_CHECKING:
    from openstack.connection import Connection

T = TypeVar("T")
Json = dict[str, Any]
Service = Literal["compute", "image", "network"]

PAUSES = (0.5, 1, 2, 4, 8, 15)
_LONGEST_PAUSE = 60
_MICROVERSION = "2.52"
"""The first in which a server is tagged as it is created."""
_SECRET_KEY = re.compile("password|secret|token|passcode")


class Cloud:
    def __init__(self, site: Site, stopped: threading.Event | None = None) -> None:
        """Log in. Once `stopped` is set, no request begins."""
        self.site, self.stopped = site, stopped or threading.Event()
        self._region = site.load()
        self._secrets = {str(it) for key, it in self._region.auth.items() if it and _SECRET_KEY.search(key)}
        self._connections: dict[Service, Connection] = {}
        self._lock = threading.Lock()
        self.has_volumes = False
        self.site = self.retrying(self._log_in)

    def pause(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise HarnessError("The lab is ending.")

    def retrying(self, attempt: Callable[[], T]) -> T:
        """`attempt` must be safe to repeat."""
        for seconds in PAUSES:
            try:
                return attempt()
            except PassingError as error:
                self.pause(max(seconds, min(error.pause, _LONGEST_PAUSE)))
        return attempt()

    def call(self, service: Service, method: str, path: str, body: Json | None = None, **query: str) -> Json:
        """For a request that is safe to repeat."""
        return self.retrying(lambda: self.once(service, method, path, body, **query))

    def get(self, service: Service, path: str) -> Json | None:
        try:
            return self.call(service, "GET", path)
        except NotFoundError:
            return None

    def delete(self, service: Service, path: str) -> None:
        with suppress(NotFoundError):
            self.call(service, "DELETE", path)

    def listed(self, service: Service, path: str, key: str, **query: str) -> list[Json]:
        found: list[Json] = []
        while True:
            page = self.call(service, "GET", path, None, **query)
            items = [item.get("keypair", item) for item in page[key]]
            found += items
            if page.get("next"):  # Glance's way. It hides images after paging, so even an empty page may have one.
                query["marker"] = parse_qs(urlsplit(page["next"]).query)["marker"][0]
            elif items and any(link["rel"] == "next" for link in page.get(f"{key}_links", ())):
                query["marker"] = items[-1].get("id") or items[-1]["name"]
            else:
                return found

    def once(self, service: Service, method: str, path: str, body: Json | None = None, **query: str) -> Json:
        self.pause(0)
        action = f"{method} {path} at OpenStack's {service} service"
        with self._translated(action):
            reply = self._proxy(service).request(
                path,
                method,
                json=body,
                params=query,
                microversion=_MICROVERSION if service == "compute" else None,
                raise_exc=False,
                skip_cache=True,
                connect_retries=0,
                status_code_retries=0,
            )
        if reply.status_code >= 300:
            self._secrets.add(reply.request.headers.get("X-Auth-Token", ""))
            raise refusal(action, reply.status_code, self._scrubbed(reply.text), reply.headers.get("Retry-After", ""))
        try:
            # Nova answers a key pair's deletion with words.
            return dict(reply.json()) if method != "DELETE" else {}
        except (ValueError, TypeError):
            raise PassingError(f"{action}: the answer is not JSON.") from None

    def close(self) -> None:
        self._region.get_session().session.close()

    def _log_in(self) -> Site:
        self.pause(0)
        with self._translated(f"Logging in to {self.site.label}"):
            session = self._region.get_session()
            plugin: Any = session.auth
            access = plugin.get_access(session)
            if not access.project_id:
                raise InputError(f"The credentials for {self.site.label} name no project.")
            region = self.site.region or self._region.get_region_name("compute")
            interface = self._region.get_interface("compute")
            region = region or access.service_catalog.endpoint_data_for("compute", interface).region_name
            # The catalogue knows the service's older names, such as volumev3.
            self.has_volumes = bool(access.service_catalog.get_urls("block-storage", None, region))
        return self.site.model_copy(
            update={"region": region, "project_id": access.project_id, "user_id": access.user_id}
        )

    def _proxy(self, service: Service) -> Any:
        from openstack.connection import Connection

        with self._lock:
            if service not in self._connections:
                connection = Connection(config=self._region, strict_proxies=True)
                # When the question for its versions fails, the SDK keeps an address under which all is "not found".
                if not re.search(r"/v2", getattr(connection, service).get_endpoint() or ""):
                    raise PassingError(f"OpenStack's {service} service does not tell its versions.")
                self._connections[service] = connection
            return getattr(self._connections[service], service)

    @contextmanager
    def _translated(self, action: str) -> Iterator[None]:
        """The libraries' exceptions hold whole requests, so none is passed on."""
        from keystoneauth1 import exceptions as auth
        from openstack import exceptions as sdk

        try:
            yield
        except auth.Unauthorized:
            raise InputError(f"The credentials for {self.site.label} are not accepted.") from None
        except auth.HttpError as error:
            text = error.response.text if error.response is not None else error.message
            wait = str(getattr(error, "retry_after", ""))
            raise refusal(action, error.http_status, self._scrubbed(text), wait) from None
        except auth.SSLError as error:
            raise InputError(self._scrubbed(f"{action}: {error}")) from None
        # A service that fails to tell its versions is reported as having none that is supported.
        except (auth.ConnectionError, auth.DiscoveryFailure, sdk.ServiceDiscoveryException, sdk.NotSupported) as error:
            raise PassingError(self._scrubbed(f"{action}: {error}")) from None
        except (auth.ClientException, sdk.SDKException, OSError) as error:
            raise CloudError(self._scrubbed(f"{action}: {error}")) from None

    def _scrubbed(self, text: str) -> str:
        for secret in filter(None, self._secrets.copy()):
            quoted = json.dumps(secret)[1:-1]
            for form in (json.dumps(quoted)[1:-1], quoted, secret):
                text = text.replace(form, "***")
        return text
