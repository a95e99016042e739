"""The public variables: which exist, and how each is read."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, cast

from .._model.errors import InputError
from .._model.finding import SEVERITIES, Severity
from .._model.userfile import strict_bool, unknown

PREFIX = "aftermath_"
FailOn = Severity | Literal["never"]

DEFAULTS: dict[str, object] = {
    "aftermath_task": None,
    "aftermath_agent": None,
    "aftermath_solution": "reference",
    "aftermath_image": "debian12",
    "aftermath_provider": "qemu",
    "aftermath_run_dir": None,
    "aftermath_reboot": True,
    "aftermath_fail_on": "never",
    "aftermath_mirrors": None,
    "aftermath_egress": None,
    "aftermath_keep": False,
    "aftermath_lab": None,
}
RESERVED = (
    "aftermath_conditions",
    "aftermath_expect",
    "aftermath_hosts",
    "aftermath_noise",
    "aftermath_policy",
    "aftermath_router",
    "aftermath_waivers",
)


class Variables:
    """A variable that is null or blank counts as not set."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = {name: value for name, value in given.items() if value is not None and str(value).strip()}
        for name in self._given:
            if name in RESERVED:
                raise InputError(f"{name} is not supported by this version of Aftermath, so it would have no effect.")
            if name not in DEFAULTS:
                raise InputError(f"Aftermath has an {unknown('variable', name, DEFAULTS)}")

    def value(self, name: str) -> Any:
        return self._given.get(name, DEFAULTS[name])

    def text(self, name: str) -> str | None:
        value = self.value(name)
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise InputError(f"{name} must be a name or a path.")
        return f"{value}".strip()

    def required(self, name: str, example: str) -> str:
        if text := self.text(name):
            return text
        raise InputError(f"{name} is required, for example: -e {name}={example}")

    def flag(self, name: str) -> bool:
        return strict_bool(self.value(name), name)

    def fail_on(self) -> FailOn:
        word, choices = str(self.value("aftermath_fail_on")).strip().lower(), ("never", *SEVERITIES)
        if word not in choices:
            raise InputError(f"aftermath_fail_on: {unknown('severity', word, choices)}")
        return cast(FailOn, word)
