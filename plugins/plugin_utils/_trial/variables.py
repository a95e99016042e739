"""How each public variable is read. The roles' argument specs say which exist."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, cast

from .._judge.waivers import load_waivers
from .._model import yamlfile
from .._model.errors import InputError
from .._model.finding import SEVERITIES, Severity
from .._model.knowledge import Product, site_knowledge
from .._model.paths import collection_root
from .._model.site import NoiseRule, Waiver, load_entries
from .._model.userfile import strict_bool, unknown
from .play import PREFIX

FailOn = Severity | Literal["never"]


def _declared(*roles: str) -> dict[str, object]:
    """The variables of these roles' argument specs, with their defaults."""
    files = (collection_root() / "roles" / role / "meta" / "argument_specs.yml" for role in roles)
    specs = (spec for file in files for spec in yamlfile.trusted(file)["argument_specs"].values())
    options = (option for spec in specs for option in spec["options"].items())
    return {name: option.get("default") for name, option in options if name.startswith(PREFIX)}


DEFAULTS = _declared("_trial")
HOST_DEFAULTS = _declared("baseline", "verify")
"""What `baseline` and `verify` add or see differently."""


class Variables:
    """A variable that is null or blank counts as not set."""

    def __init__(self, given: Mapping[str, Any], *, on_hosts: bool = False) -> None:
        self._defaults = DEFAULTS | HOST_DEFAULTS if on_hosts else DEFAULTS
        self._given = {name: value for name, value in given.items() if value is not None and str(value).strip()}
        for name in self._given:
            if name not in DEFAULTS | HOST_DEFAULTS:
                raise InputError(f"Aftermath has an {unknown('variable', name, DEFAULTS | HOST_DEFAULTS)}")
            if name not in self._defaults:
                raise InputError(f"{name} is for the baseline and verify playbooks, so it would have no effect here.")

    def is_given(self, name: str) -> bool:
        return name in self._given

    def value(self, name: str) -> Any:
        return self._given.get(name, self._defaults[name])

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

    def names(self, name: str) -> list[str]:
        """A list, or text with commas, as `-e` gives it."""
        value = self.value(name) or ()
        return [
            text
            for item in (value if isinstance(value, list | tuple) else str(value).split(","))
            if (text := str(item).strip())
        ]

    def flag(self, name: str) -> bool:
        return strict_bool(self.value(name), name)

    def seconds(self, name: str) -> int:
        if not (text := str(self.value(name)).strip()).isdecimal() or not int(text):
            raise InputError(f"{name} must be a whole number of seconds, not {text!r}.")
        return int(text)

    def whole_number(self, name: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,30}", text := str(self.value(name)).strip()):
            raise InputError(f"{name} must be a whole number, not {text[:60]!r}.")
        return int(text)

    def waivers(self, base: Path) -> list[Waiver]:
        return load_waivers(self.value("aftermath_waivers"), base, "aftermath_waivers")

    def noise(self, base: Path) -> list[NoiseRule]:
        return load_entries(NoiseRule, self.value("aftermath_noise"), base, "aftermath_noise")

    def knowledge(self, base: Path, collection_paths: Iterable[str]) -> list[Product]:
        return site_knowledge(self.value("aftermath_knowledge"), base, collection_paths)

    def prove(self, *, stays: bool, reboot: bool = False) -> bool:
        obstacle = None if reboot else "a removal is tried with a restart, and aftermath_reboot is false"
        if stays:
            obstacle = "jobs and removals are never tried on machines that stay"
        asked = self.flag("aftermath_prove") if self.is_given("aftermath_prove") else None
        if asked and obstacle:
            raise InputError(f"aftermath_prove cannot be true, since {obstacle}.")
        return asked is not False and not obstacle

    def fail_on(self) -> FailOn:
        word, choices = str(self.value("aftermath_fail_on")).strip().lower(), ("never", *SEVERITIES)
        if word not in choices:
            raise InputError(f"aftermath_fail_on: {unknown('severity', word, choices)}")
        return cast(FailOn, word)
