"""What an answer of the cloud means for the caller."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from ..._model.errors import HarnessError


class CloudError(HarnessError):
    """The cloud refused, and would refuse again."""


class NotFoundError(CloudError):
    pass


class InUseError(CloudError):
    pass


class OverQuotaError(CloudError):
    pass


class PassingError(CloudError):
    """It may go better in a moment. What was asked may or may not have been done."""

    pause = 0.0
    """Seconds that the cloud asked us to wait."""


class ThrottledError(PassingError):
    """Nothing was done."""


def refusal(action: str, status: int, text: str, retry_after: str = "") -> CloudError:
    kind, words = _read(text)
    # Nova says 403 or 413. Neutron says 409, which otherwise means that something is in use.
    if kind == "OverQuota" or (status in (403, 413) and re.search(r"quota|exceeded", words, re.IGNORECASE)):
        return OverQuotaError(f"{action}: the project is over its quota. {words}")
    message = f"{action}: {status} {words}"
    if status == 429 or status >= 500:
        error = ThrottledError(message) if status == 429 else PassingError(message)
        error.pause = float(retry_after) if retry_after.isdecimal() else 0
        return error
    return {404: NotFoundError, 409: InUseError}.get(status, CloudError)(message)


def _read(text: str) -> tuple[str, str]:
    """Each service wraps its message in a key of its own, and a gateway sends HTML."""
    kind = ""
    with suppress(ValueError, AttributeError, TypeError, StopIteration):
        body = json.loads(text)
        detail = body if "message" in body else next(iter(body.values()))
        kind, text = str(detail.get("type")), str(detail.get("message", text))
    return kind, " ".join(re.sub(r"<[^<>]*>", " ", text).split())[:400]
