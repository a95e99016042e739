"""Reading variables that may hold a password."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

import yaml

from ..._model import userfile
from ..._model.errors import InputError

Model = TypeVar("Model", bound=userfile.UserModel)


def parse_variable(value: object, model: type[Model], variable: str) -> Model:
    if isinstance(value, str):  # `-e name={...}` arrives as text
        try:
            value = yaml.safe_load(str(value)) or {}
        except yaml.YAMLError:
            value = None
    if not isinstance(value, Mapping):  # `parse` would quote it, and it is likely a URL with a login.
        raise InputError(f"{variable} must be a mapping with the keys {', '.join(model.model_fields)}.")
    return userfile.parse(dict(value), model, variable)
