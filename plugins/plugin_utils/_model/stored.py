"""The base of every JSON document that Aftermath stores and reads back."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import InputError
from .files import write_atomically


class Record(BaseModel):
    """A part of a stored document."""

    model_config = ConfigDict(defer_build=True)


class Document(Record):
    """A whole stored file. A subclass raises the default of `format` when its meaning changes."""

    format: int = 1

    @classmethod
    def parse(cls, content: bytes, origin: Path) -> Self:
        newest = cls.model_fields["format"].default
        try:
            data = json.loads(content)
            if data["format"] > newest:
                raise InputError(f"{origin} has format {data['format']}; upgrade Aftermath, which reads {newest}.")
            return cls.model_validate(data)
        except (ValueError, KeyError, TypeError, ValidationError) as error:
            raise InputError(f"{origin} is damaged: {str(error).splitlines()[0]}.") from error

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.parse(path.read_bytes(), path)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error

    def as_json(self) -> str:
        return json.dumps(self.model_dump(mode="json"), indent=2)

    def write(self, path: Path) -> None:
        write_atomically(path, f"{self.as_json()}\n")
