"""Reading the YAML files that users write, with one clear message for whatever is wrong."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from . import vault, yamlfile
from .comments import refuse_cut_text
from .errors import InputError
from .yamlfile import folded

T = TypeVar("T")
Location = Sequence[str | int]

_MAX_PROBLEMS = 5
_IN_FILE, _IN_VARIABLE = "in a file", "in a variable"
_EXPECTED = {
    "bool": "true or false",
    "dict": "a mapping of keys to values",
    "float": "a number",
    "frozen_set": "a list",
    "int": "a whole number",
    "list": "a list",
    "model": "a mapping of keys to values",
    "string": "text",
    "tuple": "a list",
}


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    if "\0" in text:
        raise ValueError("must not contain a NUL character")
    return text


Text = Annotated[str, AfterValidator(_not_blank)]


class MistakeError(ValueError):
    """Raised by a model's validator to point below the model itself."""

    def __init__(self, problem: str, *location: str | int) -> None:
        super().__init__(problem)
        self.location = location


class UserModel(BaseModel):
    """The base of every model that a user writes by hand.

    Keys and enumerated words match in any letter case. A key without a value may have lost it, so `load` and `parse`
    refuse it, unless it stands for a list or mapping that is empty by default.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    filters: ClassVar[tuple[str, ...]] = ()
    """Keys that fit everything when they are left out. They may not be empty."""
    blank_is_meant: ClassVar[bool] = False
    """The model, or any key in it, means something without a value."""

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: Any, info: ValidationInfo) -> Any:
        if not isinstance(data, Mapping):
            return {} if data is None else data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        names = {folded(name): name for name in fields}
        respelt, seen = {}, set()
        for key, value in data.items():
            name = names.get(folded(key))
            if name is None:
                raise MistakeError(unknown("key", key, fields), key)
            if name in seen:
                raise MistakeError(f"the key {name!r} is given twice", key)
            seen.add(name)
            # `default(none)` is how a playbook leaves out a key that has no default.
            is_unset = info.context == _IN_VARIABLE and fields[name].default is None and name not in cls.filters
            if info.context and not is_unset and cls._has_lost(value, name, fields[name]):
                raise MistakeError(f"the key {name!r} has no value; give it one, or remove it", key)
            annotation = fields[name].annotation
            if value is not None or NoneType in _alternatives(annotation):
                respelt[name] = _respell_word(value, annotation)
        return respelt

    @classmethod
    def _has_lost(cls, value: object, name: str, field: FieldInfo) -> bool:
        if name in cls.filters:
            return value is None or (isinstance(value, str | list | tuple) and not "".join(map(str, value)).strip())
        if value is not None or cls.blank_is_meant or field.is_required():
            return False
        default = field.get_default(call_default_factory=True)
        return not (default.blank_is_meant if isinstance(default, UserModel) else default in ((), [], {}, ""))


def load(path: Path, model: type[T]) -> T:
    """Read a user's YAML file as `model`: a `UserModel`, or a type made of them such as `list[Step]`."""
    root = yamlfile.compose(path)
    if root is None:
        try:
            return _adapter(model).validate_python({})
        except ValidationError:
            raise InputError(f"{path} is empty.") from None

    def origin(location: Location) -> str:
        line = yamlfile.line_of(root, location)
        return f"{path}, line {line}" if line else str(path)

    data = yamlfile.plain(root, path)
    refuse_cut_text(root, path)
    return _validate(data, model, origin, _IN_FILE)


def parse(data: object, model: type[T], origin: str | Path) -> T:
    """Read data that is already loaded, such as an Ansible variable. `origin` names it in messages."""
    return _validate(data, model, lambda _: str(origin), _IN_FILE if isinstance(origin, Path) else _IN_VARIABLE)


def strict_bool(value: object, name: str = "The value") -> bool:
    """Read a boolean that may have arrived as text, as it does from `-e name=false`."""
    word = folded(value)
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"{name} must be true or false, not {_shown(value)}.")
    return word in ("true", "yes", "on", "1")


def nearest(word: object, choices: Iterable[str], *, cutoff: float = 0.5) -> str | None:
    """The choice that `word` most likely stands for, if any is close."""
    spellings = {folded(choice): choice for choice in choices}
    found = difflib.get_close_matches(folded(word)[:200], spellings, n=1, cutoff=cutoff)
    return spellings[found[0]] if found else None


def unknown(kind: str, word: object, choices: Iterable[str]) -> str:
    """Say that `word` is no known `kind` (key, task, image), with the nearest choice and the others."""
    known = sorted(choices)
    guess = nearest(word, known)
    listing = ", ".join(known[:20]) + (", ..." if len(known) > 20 else "")
    return (
        f"unknown {kind} {_shown(word)}"
        + (f"; did you mean {guess!r}?" if guess else ".")
        + (f" Choose from: {listing}." if known else " There are none.")
    )


def _adapter(model: type[T]) -> TypeAdapter[T]:
    if isinstance(model, type) and issubclass(model, BaseModel):
        model.model_rebuild()  # or each adapter would build the model's validator anew
    return TypeAdapter(model)


def _validate(data: object, model: type[T], origin: Callable[[Location], str], context: str) -> T:
    try:
        return _adapter(model).validate_python(data, context=context)
    except ValidationError as error:
        details = error.errors(include_url=False)
        # A list whose only item is wrong is also reported as too short.
        details = [detail for detail in details if detail["type"] != "too_short"] or details
        lines = [_describe(detail, origin) for detail in details[:_MAX_PROBLEMS]]
        if len(details) > _MAX_PROBLEMS:
            lines.append(f"And {len(details) - _MAX_PROBLEMS} more.")
        raise InputError("\n".join(lines)) from None


def _describe(detail: ErrorDetails, origin: Callable[[Location], str]) -> str:
    location = [part for part in detail["loc"] if part != "[key]"]
    kind, cause = detail["type"], detail.get("ctx", {}).get("error")
    shape, _, failure = kind.rpartition("_")
    if kind == "missing":
        problem = f"the key {location.pop()!r} is required"
    elif isinstance(cause, ValueError):
        problem = str(cause)
    elif kind.startswith("date_"):
        problem = f"must be a date such as 2027-03-31, not {_shown(detail['input'])}"
    elif failure in ("type", "parsing") and shape in _EXPECTED:
        problem = f"must be {_EXPECTED[shape]}, not {_shown(detail['input'])}"
    else:
        problem = f"{detail['msg'].replace('Input should', 'must')} (got {_shown(detail['input'])})"
    where = origin([*location, *getattr(cause, "location", ())])
    keys = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
    return ": ".join(filter(None, [where, keys, problem])) + ("" if problem.endswith((".", "?")) else ".")


def _shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list" if value else "an empty list"
    if value is None:
        return "nothing"
    if vault.is_revealed(text := str(value)):
        return "(a vaulted value)"
    return repr(text if len(text) <= 60 else text[:57] + "...")


def _alternatives(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _alternatives(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [found for member in get_args(annotation) for found in _alternatives(member)]
    return [annotation]


def _respell_word(value: Any, annotation: Any) -> Any:
    for alternative in _alternatives(annotation):
        container, members = get_origin(alternative), get_args(alternative)
        if container is Literal and isinstance(value, str):
            for word in members:
                if folded(word) == folded(value):
                    return word
        elif container in (list, tuple, frozenset) and members and isinstance(value, list):
            return [_respell_word(item, members[0]) for item in value]
        elif container in (list, tuple, frozenset) and members and isinstance(value, str):
            return _respell_word(value, members[0])
    return value
