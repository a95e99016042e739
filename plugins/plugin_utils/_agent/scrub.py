"""Masking, in what is already stored, the secrets that only a later command showed to be secrets."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._analysis.redaction import Redactor
from .._model.files import atomic_writer
from .._model.run import RunFolder
from .._model.snapshot import Snapshot
from .._model.trial import Trial


def scrub_trace(path: Path, redactor: Redactor) -> None:
    with open(path, "rb") as lines:
        if any(map(redactor.could_be_in_json, lines)):
            lines.seek(0)
            with atomic_writer(path) as stream:
                stream.writelines(_scrubbed(lines, redactor))


def scrub_run(run: RunFolder, known: Redactor) -> None:
    """The snapshots and the trial's record. The judge makes the other files from these."""
    if not known.values:
        return
    snapshots = sorted(run.path.glob("snapshots/*.jsonl.gz"))
    values = set(known.values)
    # A password that is also part of a file's name is an ordinary word, which the judge needs.
    for path in (path for path in snapshots if path.name.endswith(".baseline.jsonl.gz")):
        names = "\n".join(Snapshot.read(path).files).encode(errors="replace")
        values = {value for value in values if value not in names}
    redactor = Redactor(values)
    for path in snapshots:
        with gzip.open(path) as lines:
            if any(map(redactor.could_be_in_json, lines)):
                lines.seek(0)
                with atomic_writer(path) as raw, gzip.GzipFile("", "wb", 1, raw, mtime=0) as stream:
                    stream.writelines(_scrubbed(lines, redactor))
    Trial.model_validate(_masked(run.read_trial().model_dump(mode="json"), redactor)).write(run.trial_file)


def _scrubbed(lines: Iterable[bytes], redactor: Redactor) -> Iterator[bytes]:
    for line in lines:
        if line.endswith(b"\n") and redactor.could_be_in_json(line):
            yield json.dumps(_masked(json.loads(line), redactor)).encode() + b"\n"
        elif line.endswith(b"\n"):
            yield line


def _masked(value: Any, redactor: Redactor) -> Any:
    if isinstance(value, dict):
        return {redactor.mask_known(key): _masked(item, redactor) for key, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, redactor) for item in value]
    return redactor.mask_known(value) if isinstance(value, str) else value
