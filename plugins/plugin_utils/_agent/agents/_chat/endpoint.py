"""Getting an answer out of an endpoint: a failure is waited out, needs a shorter history, or is final."""

from __future__ import annotations

import random
import re
import ssl
import time
from asyncio import sleep
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal

import openai

from ...._model.agent import AgentSettings
from ...adapter import AgentError, EndpointError
from .._failures import OVERFLOW, is_of_the_conversation, is_outage
from .answer import Answer, Json, read_answer
from .client import make_client
from .history import History

LIBRARY = f"openai-python {openai.__version__}"
MOST_RETRIES = 8
MOST_RETRIES_OF_A_STRANGER = 2
"""For an endpoint from which nothing has ever come: most likely the address is wrong."""
_LONGEST_BACKOFF = 60
_LONGEST_QUOTE = 2000
_HINTS = {401: "Check the key.", 403: "Check the key and its rights.", 404: "Check 'base_url' and 'model'."}


class _RequestError(Exception):
    def __init__(self, text: str, remedy: Literal["retry", "compact"] | None, wait: float = 0) -> None:
        super().__init__(text)
        self.remedy, self.wait = remedy, wait

    @property
    def is_outage(self) -> bool:
        if self.remedy == "compact" or is_of_the_conversation(str(self)):
            return False
        # These statuses say that the request is wrong, but some providers refuse with them when the money is spent.
        return is_outage(str(self)) or not re.match("answered with status (400|422)", str(self))


class Endpoint:
    def __init__(self, settings: AgentSettings, variables: Mapping[str, str], tools: list[Json]) -> None:
        self._name = f"The model's endpoint {settings.base_url}"
        self._client = make_client(settings, variables)
        self._request: Json = {"model": settings.model, "tools": tools}
        if settings.effort:
            self._request["reasoning_effort"] = settings.effort
        self._reached = self._answered = False
        self._last_failure = ""
        self._setback: str | None = None
        """A failure of the endpoint that no answer has followed."""
        self._lost_seconds = 0.0
        self._asked_at: float | None = None

    async def answer(self, history: History, on_compaction: Callable[[], None]) -> Answer:
        retries = 0
        self._asked_at = began = time.monotonic()
        while True:
            tried_at = time.monotonic()
            try:
                answer = await self._ask(history.messages)
            except _RequestError as error:
                failure = error
            else:
                self._lost_seconds += tried_at - began if self._setback else 0
                self._setback = self._asked_at = None
                return answer
            self._last_failure = str(failure)
            self._setback = str(failure) if failure.is_outage else None
            if failure.remedy == "compact":
                if not history.compact():
                    raise AgentError(f"The instruction alone overflows the context. {self._name} {failure}")
                on_compaction()
            elif failure.remedy and retries < (MOST_RETRIES if self._reached else MOST_RETRIES_OF_A_STRANGER):
                # The jitter parts trials that met a rate limit together.
                await sleep(max(failure.wait, min(2**retries, _LONGEST_BACKOFF) * random.uniform(0.75, 1)))
                retries += 1
            else:
                kind = EndpointError if failure.is_outage else AgentError
                raise kind(f"{self._name}{f', tried {retries + 1} times,' if retries else ''} {failure}")

    def silence(self) -> str | None:
        """Say so if the model has never answered."""
        if self._answered:
            return None
        last = f" When last tried, it {self._last_failure}" if self._last_failure else ""
        return f"{self._name} gave no answer within the time limit.{last}"

    def outage(self, limit: float) -> str | None:
        """How the endpoint has used up the agent's `limit` of seconds, if it has."""
        if self._setback:
            return f"{self._name} {self._setback}"
        lost = self._lost_seconds + (time.monotonic() - self._asked_at if self._asked_at else 0)
        return f"{self._name} failed or was silent for {lost:.0f} s of {limit:g}." if lost > limit / 2 else None

    async def close(self) -> None:
        await self._client.close()

    async def _ask(self, messages: list[Json]) -> Answer:
        try:
            body = await self._client.post(
                "/chat/completions", body={**self._request, "messages": messages}, cast_to=bytes
            )
        except openai.APIStatusError as error:
            self._reached = True
            raise _refusal(error.status_code, error.response.text, error.response.headers) from error
        except openai.APIConnectionError as error:
            raise _lost(error) from error
        self._reached = True
        try:
            answer = read_answer(body)
        except ValueError as error:  # routers report the failure of a provider under status 200
            text = body.decode(errors="replace")
            remedy: Literal["retry", "compact"] = "compact" if OVERFLOW.search(text) else "retry"
            raise _RequestError(f"sent what is no chat completion: {_quoted(text)}", remedy) from error
        self._answered = True
        return answer


def _refusal(status: int, text: str, headers: Mapping[str, str]) -> _RequestError:
    message = f"answered with status {status}: {_quoted(text)} {_HINTS.get(status, '')}".strip()
    if status == 413 or (status in (400, 422, 500) and OVERFLOW.search(text)):
        return _RequestError(message, "compact")
    passing = status >= 500 or (status in (408, 409, 429) and "insufficient_quota" not in text)
    return _RequestError(message, "retry" if passing else None, _seconds(headers.get("retry-after", "")))


def _lost(error: openai.APIConnectionError) -> _RequestError:
    if isinstance(error, openai.APITimeoutError):
        return _RequestError("timed out.", "retry")
    causes = list(_causes(error))
    if untrusted := next((cause for cause in causes if isinstance(cause, ssl.SSLCertVerificationError)), None):
        hint = "For a CA of your own, name SSL_CERT_FILE under 'env'."
        return _RequestError(f"has a certificate that is not trusted: {untrusted.verify_message}. {hint}", None)
    why = next(filter(None, map(str, reversed(causes)))).rstrip(".")
    return _RequestError(f"could not be reached, or hung up: {why}. A proxy counts only if named under 'env'.", "retry")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _seconds(retry_after: str) -> float:
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0


def _quoted(text: str) -> str:
    """Cut between words: a server may quote the key, and the half of one would not be redacted."""
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE].rpartition(' ')[0]} ..."
