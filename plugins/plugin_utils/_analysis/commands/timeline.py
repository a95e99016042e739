"""The commands of a trace or of an InfraSet timeline, read in the order of their start."""

from __future__ import annotations

import codecs
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from pydantic import TypeAdapter

from ..._model.errors import InputError
from ..._model.reading import Reading
from ..._model.trace import EVENT_KINDS, Command
from ..._model.userfile import unknown
from ..._model.yamlfile import folded
from .reader import Reader

_WHOLE_NUMBER = TypeAdapter(int)


class Start(NamedTuple):
    id: int | str
    node: str
    command: str
    reading: Reading


class Failure(NamedTuple):
    """It follows the command's `Start`, not always at once."""

    id: int | str
    node: str
    command: str
    how: str


class _Line(NamedTuple):
    place: str
    offset: int
    fields: dict[str, Any]

    def text(self, name: str, default: str | None = None) -> str:
        value = default if self.fields.get(name) is None else self.fields[name]
        if not isinstance(value, str):
            raise InputError(f"{self.place}: `{name}` is missing, or is not a string.")
        return value

    def number(self, name: str) -> int | None:
        value = self.fields.get(name)
        try:
            return None if value in (None, "") else _WHOLE_NUMBER.validate_python(value)
        except ValueError as error:
            raise InputError(f"{self.place}: `{name}` is not a whole number.") from error


def follow(path: Path, instruction: str = "") -> Iterator[Start | Failure]:
    try:
        with open(path, "rb") as stream:
            lines = _lines(stream, path)
            if (first := next(lines, None)) is None:
                return
            if "command_id" in first.fields:
                yield from _timeline(chain([first], lines), Reader(instruction))
            elif "format" in first.fields:
                yield from _trace(chain([first], lines), stream, Reader(instruction))
            else:
                raise InputError(
                    f"{first.place}: neither an event of a trace, nor a timeline's line with `command_id`."
                )
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _lines(stream: IO[bytes], path: Path) -> Iterator[_Line]:
    offset, in_trace = 0, False
    for number, line in enumerate(stream, 1):
        place = f"{path}, line {number}"
        if line.removeprefix(codecs.BOM_UTF8).strip():
            try:
                fields = _fields(line)
            except (ValueError, RecursionError) as error:
                if in_trace and not line.endswith(b"\n"):  # cut off by a kill
                    return
                if isinstance(error, UnicodeDecodeError) or b"\0" in line:
                    raise InputError(f"{place}: not UTF-8 text; save the file as UTF-8.") from error
                raise InputError(f"{place}: not a JSON object. Each line must hold one.") from error
            in_trace = "command_id" not in fields
            yield _Line(place, offset, fields)
        offset += len(line)


def _fields(line: bytes) -> dict[str, Any]:
    fields = json.loads(line.decode("utf-8-sig"))
    if not isinstance(fields, dict):
        raise ValueError
    return {folded(key): value for key, value in fields.items()}


def _timeline(lines: Iterator[_Line], reader: Reader) -> Iterator[Start | Failure]:
    running: dict[int | str, tuple[str, str]] = {}
    closed: set[int | str] = set()
    for line in lines:
        given = line.fields.get("command_id")
        name = (line.number("command_id") or 0) if isinstance(given, int | float) else line.text("command_id")
        outcome = folded(line.text("outcome"))
        if not outcome:
            raise InputError(f"{line.place}: `outcome` is blank.")
        if name not in running and (outcome == "requested" or name not in closed):
            node, command = running[name] = line.text("node"), line.text("command")
            yield Start(name, node, command, reader.read(node, command))
        if outcome != "requested" and name in running:
            node, command = running.pop(name)
            closed.add(name)
            reader.ran(node, command, output=f"{line.text('stdout', '')}\n{line.text('stderr', '')}")
            code = line.number("return_code")
            if code or outcome != "completed":
                yield Failure(name, node, command, f"exit {code}" if code else outcome)


def _trace(lines: Iterator[_Line], stream: IO[bytes], reader: Reader) -> Iterator[Start | Failure]:
    """A command's last line is the one that counts, so the file is indexed first."""
    latest: dict[int, tuple[str, int]] = {}
    for line in lines:
        event = folded(line.text("event", "command"))
        if event not in EVENT_KINDS:
            raise InputError(f"{line.place}: {unknown('event', event, EVENT_KINDS)}")
        if event == "command":
            latest[_command(line.fields, line.place).id] = line.place, line.offset
    for _, (place, offset) in sorted(latest.items()):
        stream.seek(offset)
        command = _command(_fields(stream.readline()), place)
        stdin = command.stdin.encode(errors="replace")
        reading = command.reading or reader.read(command.node, command.command, stdin)
        if command.ran and not command.reading:
            reader.ran(command.node, command.command, stdin, f"{command.stdout}\n{command.stderr}")
        yield Start(command.id, command.node, command.command, reading)
        if command.exit_code or command.status not in ("exited", "running", "rebooted"):
            how = f"exit {command.exit_code}" if command.status == "exited" else command.status
            yield Failure(command.id, command.node, command.command, how)


def _command(fields: dict[str, Any], place: str) -> Command:
    try:
        command = Command.model_validate(fields | {"event": "command"})
    except ValueError as error:
        raise InputError(f"{place}: not a command of a trace.") from error
    if command.format > Command.model_fields["format"].default:
        raise InputError(f"{place}: format {command.format} needs a later Aftermath.")
    return command
