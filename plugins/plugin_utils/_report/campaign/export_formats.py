"""Writing rows as they come, so that an export's memory does not grow with its campaign."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import IO

from ..._model.errors import InputError
from .export_tables import Column, Row, Value

Write = Callable[[Row], object]
Format = Callable[[IO[bytes], Mapping[str, Column]], AbstractContextManager[Write]]

_BATCH = 2000


@contextmanager
def _json_lines(stream: IO[bytes], columns: Mapping[str, Column]) -> Iterator[Write]:
    yield lambda row: stream.write(json.dumps(row).encode() + b"\n")


@contextmanager
def _csv(stream: IO[bytes], columns: Mapping[str, Column]) -> Iterator[Write]:
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    try:
        yield lambda row: writer.writerow(map(_cell, row.values()))
    finally:
        text.detach()


def _cell(value: Value) -> Value:
    """A spreadsheet would run text that starts like a formula. An apostrophe that was there already gets one too."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    is_risky = value.startswith(("\t", "\r", "'")) or value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" * is_risky + value.replace("\0", "\\x00")


@contextmanager
def _parquet(stream: IO[bytes], columns: Mapping[str, Column]) -> Iterator[Write]:
    import pyarrow
    import pyarrow.parquet

    kinds = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    schema = pyarrow.schema([(name, kinds[column.kind]) for name, column in columns.items()])
    batch: list[Row] = []

    def flush() -> None:
        writer.write_table(pyarrow.Table.from_pylist(batch, schema))
        batch.clear()

    def write(row: Row) -> None:
        batch.append(row)
        if len(batch) == _BATCH:
            flush()

    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        yield write
        flush()


def format_named(name: str) -> Format:
    if name == "parquet":
        try:
            import pyarrow.parquet  # noqa: F401
        except ImportError:
            raise InputError("Parquet needs pyarrow: pip install 'ansible-aftermath[parquet]'.") from None
    formats: dict[str, Format] = {"jsonl": _json_lines, "csv": _csv, "parquet": _parquet}
    return formats[name]
