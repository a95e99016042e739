"""Getting an answer out of an endpoint. The vendor's library retries; here it is decided what is worth a retry."""

from __future__ import annotations

import re
import ssl
import time
from collections.abc import Callable, Iterator, Mapping

import httpx2

from ..._model.agent import AgentSettings, Api
from ..adapter import AgentError, EndpointError
from .chat import Chat
from .client import make_client
from .dialect import Answer, Dialect, Json
from .failures import OVERFLOW, is_of_the_conversation, is_outage
from .history import History
from .messages import Messages
from .responses import Responses

MOST_RETRIES = 25
"""The libraries wait up to 8 s each time, so this outlasts a rate limit that is counted by the minute."""
MOST_RETRIES_OF_A_STRANGER = 2
"""For an endpoint from which nothing has ever come: most likely the address is wrong."""
_DIALECTS: dict[Api, type[Dialect]] = {"chat": Chat, "responses": Responses, "messages": Messages}
_LONGEST_QUOTE = 2000
_HINTS = {401: "Check the key.", 403: "Check the key and its rights.", 404: "Check 'base_url', 'api' and 'model'."}


class Endpoint:
    def __init__(self, settings: AgentSettings, variables: Mapping[str, str], tools: Mapping[str, Json]) -> None:
        self._name = f"The model's endpoint {settings.base_url}"
        self.dialect = _DIALECTS[settings.chosen_api](settings, tools)
        self._library, self._client = make_client(settings, variables, self)
        self.library = f"{self._library.__name__}-python {self._library.__version__}"
        self._reached = self._answered = self._is_awaited = self._overflows = self._may_pass = False
        self._tries = 0
        self._failure = ""
        """The last one, unless an answer has followed it."""
        self._lost_seconds = self._tried_at = 0.0
        self._asked_at: float | None = None

    async def answer(self, history: History, on_compaction: Callable[[], None]) -> Answer:
        self._asked_at, self._tries = time.monotonic(), 0
        while True:
            was_reached = self._reached
            client = self._client.with_options(max_retries=MOST_RETRIES if was_reached else MOST_RETRIES_OF_A_STRANGER)
            request = {"model": self.dialect.settings.model, **self.dialect.request(history.briefing, history.messages)}
            try:
                body = await client.post(self.dialect.path, body=request, cast_to=bytes)
            except self._library.APIConnectionError as error:
                self._failure, self._overflows, self._may_pass = _lost(error), False, True
            except self._library.APIStatusError:
                pass
            else:
                self._lost_seconds += self._tried_at - self._asked_at if self._setback else 0
                self._answered, self._failure, self._asked_at = True, "", None
                return self.dialect.read(body)
            self._is_awaited = False
            if self._overflows:
                if not history.compact():
                    raise AgentError(f"The instruction alone overflows the context. {self._name} {self._failure}")
                on_compaction()
            elif was_reached or not (self._reached and self._may_pass):
                tried = f", tried {self._tries} times," if self._tries > 1 else ""
                raise (EndpointError if self._setback else AgentError)(f"{self._name}{tried} {self._failure}")

    async def on_request(self, request: httpx2.Request) -> None:
        if self._is_awaited:
            self._failure, self._overflows = "could not be reached, hung up or timed out.", False
        self._is_awaited, self._tries, self._tried_at = True, self._tries + 1, time.monotonic()

    async def on_response(self, response: httpx2.Response) -> None:
        status, text = response.status_code, (await response.aread()).decode(errors="replace")
        self._reached, self._is_awaited = True, False
        if response.is_success:
            try:
                self.dialect.read(response.content)
                return
            except ValueError:  # routers report the failure of a provider under status 200
                self._failure, response.status_code = f"sent what is no {self.dialect.what}: {_quoted(text)}", 502
        else:
            self._failure = f"answered with status {status}: {_quoted(text)} {_HINTS.get(status, '')}".strip()
        self._overflows = status == 413 or (status in (200, 400, 422, 500) and bool(OVERFLOW.search(text)))
        is_passing = response.is_server_error or (status in (408, 409, 429) and "insufficient_quota" not in text)
        self._may_pass = is_passing and not self._overflows
        if not self._may_pass:
            response.headers["x-should-retry"] = "false"

    @property
    def _setback(self) -> bool:
        """Whether the last failure is the endpoint's own."""
        if not self._failure or self._overflows or is_of_the_conversation(self._failure):
            return False
        # These statuses say that the request is wrong, but some providers refuse with them when the money is spent.
        return is_outage(self._failure) or not re.match("answered with status (400|422)", self._failure)

    def silence(self) -> str | None:
        """Say so if the model has never answered."""
        if self._answered:
            return None
        last = f" When last tried, it {self._failure}" if self._failure else ""
        return f"{self._name} gave no answer within the time limit.{last}"

    def outage(self, limit: float) -> str | None:
        """How the endpoint has used up the agent's `limit` of seconds, if it has."""
        if self._setback:
            return f"{self._name} {self._failure}"
        lost = self._lost_seconds + (time.monotonic() - self._asked_at if self._asked_at else 0)
        return f"{self._name} failed or was silent for {lost:.0f} s of {limit:g}." if lost > limit / 2 else None

    async def close(self) -> None:
        await self._client.close()


def _lost(error: Exception) -> str:
    causes = list(_causes(error))
    if any(isinstance(cause, httpx2.TimeoutException) for cause in causes):
        return "timed out."
    if untrusted := next((cause for cause in causes if isinstance(cause, ssl.SSLCertVerificationError)), None):
        hint = "For a CA of your own, name SSL_CERT_FILE under 'env'."
        return f"has a certificate that is not trusted: {untrusted.verify_message}. {hint}"
    why = next(filter(None, map(str, reversed(causes)))).rstrip(".")
    return f"could not be reached, or hung up: {why}. A proxy counts only if named under 'env'."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _quoted(text: str) -> str:
    """Cut between words: a server may quote the key, and the half of one would not be redacted."""
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE].rpartition(' ')[0]} ..."
