"""Telling a failure of a model's endpoint from one that the conversation brought about, by the words for it."""

from __future__ import annotations

import re

OVERFLOW = re.compile(
    r"context[ _](length|size|window)|(prompt|input) is too long|maximum (prompt length|number of tokens)", re.I
)
# A model could bring these about whenever it liked, and some servers report them with 403 or 500.
_OF_THE_CONVERSATION = re.compile(
    r"content[ _](filter|policy|management)|usage polic|moderation|flagged|max_output_tokens|output token maximum"
    r"|(parse|parsing|invalid|malformed)[ _](\w+ )?(tool|function)[ _]call",
    re.I,
)
_OF_THE_ENDPOINT = re.compile(
    r"(status|code|API Error)\W{1,3}(40[123489]|429|5\d\d)\b"
    r"|quota|credit|billing|(usage|rate|spend\w*)[ _]limit|hit your \w* ?limit|resource.{1,10}exhausted"
    r"|overloaded|at capacity|high demand|unavailable|internal (server )?error|api key"
    r"|stream disconnected|connection (error|failed|closed|refused|reset)|(cannot|could not) be reached"
    r"|unable to connect|error (sending request|while reading the server)|fetch failed|timed out|ECONN|socket hang up",
    re.I,
)


def is_of_the_conversation(words: str) -> bool:
    return bool(OVERFLOW.search(words) or _OF_THE_CONVERSATION.search(words))


def is_outage(words: str) -> bool:
    """What is not known to be the endpoint's stays the agent's."""
    return bool(_OF_THE_ENDPOINT.search(words)) and not is_of_the_conversation(words)
