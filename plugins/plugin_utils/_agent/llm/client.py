"""A client of the vendor's library that takes nothing from the controller's environment but what was passed by name."""

from __future__ import annotations

import importlib
import ssl
from collections.abc import Mapping
from typing import Any, Protocol
from urllib import request as urllib_request
from urllib.parse import urlsplit

import httpx2

from ..._model.agent import AgentSettings
from ..adapter import AgentError

ANSWER_SECONDS = 900.0
_CONNECT_SECONDS = 20.0
_ANTHROPIC_VERSION = "2023-06-01"
"""Every server that speaks this API knows it."""


class Hooks(Protocol):
    async def on_request(self, request: httpx2.Request) -> None: ...

    async def on_response(self, response: httpx2.Response) -> None: ...


def make_client(settings: AgentSettings, variables: Mapping[str, str], hooks: Hooks) -> tuple[Any, Any]:
    """The library, and its client."""
    is_anthropics = settings.chosen_api == "messages"
    library = importlib.import_module("anthropic" if is_anthropics else "openai")  # each is slow to import
    headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "aftermath"}
    if settings.api_key_env:
        key = _key(settings.api_key_env, variables)
        headers |= {"X-Api-Key": key} if is_anthropics else {"Authorization": f"Bearer {key}"}
    if is_anthropics:
        headers["Anthropic-Version"] = _ANTHROPIC_VERSION

    async def replace_headers(request: httpx2.Request) -> None:
        """The libraries add headers from several of their own variables, and have no switch against that."""
        request.headers.clear()
        request.headers.update(
            {**headers, "Host": request.url.netloc.decode(), "Content-Length": str(len(request.content))}
        )

    tls, url = _tls(variables), (settings.base_url or "").rstrip("/")
    try:
        http_client = library.DefaultAsyncHttpxClient(
            trust_env=False,
            proxy=_proxy(url, variables),
            verify=tls,
            follow_redirects=False,  # the key would follow too
            event_hooks={"request": [replace_headers, hooks.on_request], "response": [hooks.on_response]},
        )
        return library, (library.AsyncAnthropic if is_anthropics else library.AsyncOpenAI)(
            api_key="unused",
            # Anthropic's own examples give the URL without it.
            base_url=f"{url}/v1" if is_anthropics and not url.endswith("/v1") else url,
            http_client=http_client,
            timeout=httpx2.Timeout(ANSWER_SECONDS, connect=_CONNECT_SECONDS),
        )
    except Exception as error:  # the HTTP library's own kinds, whose text may quote a proxy's password
        raise AgentError(f"Cannot use 'base_url' or the proxy that was passed ({type(error).__name__}).") from error


def _key(name: str, variables: Mapping[str, str]) -> str:
    key = variables.get(name, "").strip()
    if not key:
        raise AgentError(f"The environment variable {name}, which should hold the model's key, is not set.")
    if not (key.isascii() and key.isprintable()):
        raise AgentError(f"The key in {name} has characters that no key has.")
    return key


def _proxy(base_url: str, variables: Mapping[str, str]) -> str | None:
    def passed(kind: str) -> str:
        return variables.get(f"{kind}_proxy") or variables.get(f"{kind.upper()}_PROXY", "")

    url = urlsplit(base_url)
    proxy = passed(url.scheme) or passed("all")
    if not proxy or urllib_request.proxy_bypass_environment(url.netloc, {"no": passed("no")}):  # type: ignore[attr-defined]
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _tls(variables: Mapping[str, str]) -> ssl.SSLContext | bool:
    """True stands for the system's authorities."""
    file = variables.get("SSL_CERT_FILE") or variables.get("REQUESTS_CA_BUNDLE") or None
    folder = variables.get("SSL_CERT_DIR") or None
    if not (file or folder):
        return True
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(file, folder)
    except OSError as error:
        raise AgentError(f"Cannot load CA certificates from {file or folder}: {error.strerror or error}.") from error
    return context
