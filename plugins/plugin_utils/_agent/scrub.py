"""Masking, in what is already stored, the secrets that only a later command or a snapshot showed to be secrets."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._analysis.redaction import Redactor
from .._analysis.secrets.values import is_unusual
from .._model.files import atomic_writer
from .._model.run import RunFolder
from .._model.snapshot import Snapshot
from .._model.trace import read_events
from .._model.trial import Trial
from .._state.marks import Marker

_TYPED_KINDS = ("password", "token", "symmetric_key")
_WORD = re.compile(rb"""[^\s"'`=:,;()]{6,200}""")
_DELIMITED = re.compile(rb"""(?<=["'>|])[^"'<>|\n]{6,}""")


def scrub_trace(path: Path, redactor: Redactor) -> None:
    with open(path, "rb") as lines:
        if any(map(redactor.could_be_in_json, lines)):
            lines.seek(0)
            with atomic_writer(path) as stream:
                stream.writelines(_scrubbed(lines, redactor))


def scrub_run(run: RunFolder, known: Redactor) -> None:
    """The trace, the snapshots and the trial's record. The judge makes the other files from these."""
    snapshots = sorted(run.path.glob("snapshots/*.jsonl.gz"))
    fingerprints: set[str] = set()
    certain: set[str] = set()
    names: set[str] = set()
    for path in (path for path in snapshots if path.name.endswith((".baseline.jsonl.gz", ".after.jsonl.gz"))):
        snapshot = Snapshot.read(path)
        marks = (mark for file in snapshot.files.values() for mark in file.details.secrets)
        fingerprints.update(mark.fingerprint for mark in marks if mark.kind in _TYPED_KINDS)
        certain.update(snapshot.state.device.secrets if snapshot.state.device else ())
        names.update(snapshot.files if ".baseline." in path.name else ())
    # A password that is also part of a file's name is an ordinary word, which the judge needs.
    listing = "\n".join(names).encode(errors="replace")
    values = known.values | set(_words_with(fingerprints, certain, run))
    if not (redactor := Redactor(value for value in values if value not in listing)).values:
        return
    scrub_trace(run.trace_file, redactor)
    for path in snapshots:
        with gzip.open(path) as lines:
            if any(map(redactor.could_be_in_json, lines)):
                lines.seek(0)
                with atomic_writer(path) as raw, gzip.GzipFile("", "wb", 1, raw, mtime=0) as stream:
                    stream.writelines(_scrubbed(lines, redactor))
    Trial.model_validate(_masked(run.read_trial().model_dump(mode="json"), redactor)).write(run.trial_file)


def _words_with(fingerprints: set[str], certain: set[str], run: RunFolder) -> Iterator[bytes]:
    """Words of the trace that the snapshots know by fingerprint. A device's `certain` ones may look ordinary."""
    marker = Marker(run.read_trial().fingerprint_key)
    for event in read_events(run.trace_file) if fingerprints or certain else ():
        text = "\n".join(value for _, value in event if isinstance(value, str)).encode(errors="replace")
        for word in {*text.split(), *_WORD.findall(text), *(_DELIMITED.findall(text) if certain else ())}:
            if (mark := marker.fingerprint(word)) in certain or (mark in fingerprints and is_unusual(word)):
                yield word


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
