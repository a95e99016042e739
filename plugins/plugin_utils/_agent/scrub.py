"""Masking, in what is already stored, the secrets that only a later command or a snapshot showed to be secrets."""

from __future__ import annotations

import gzip
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .._analysis.fingerprints import fingerprinter
from .._analysis.private.hidden import Hidden
from .._analysis.private.snapshots import hidden_in
from .._analysis.redaction import Redactor
from .._analysis.secrets.values import is_unusual
from .._model.files import atomic_writer
from .._model.run import RunFolder
from .._model.snapshot import Snapshot
from .._model.trace import Event, read_events
from .._model.trial import CheckRun, Trial

_TYPED_KINDS = ("password", "token", "symmetric_key")
_WORD = re.compile(rb"""[^\s"'`=:,;()]{6,200}""")
_DELIMITED = re.compile(rb"""(?<=["'>|])[^"'<>|\n]{6,}""")


def scrub_trace(path: Path, redactor: Redactor) -> bool:
    """Returns whether the file was replaced."""
    with open(path, "rb") as lines:
        if not any(map(redactor.could_be_in_json, lines)):
            return False
        lines.seek(0)
        with atomic_writer(path) as stream:
            stream.writelines(_scrubbed(lines, redactor))
        return True


def hidden_values(run: RunFolder) -> Hidden | None:
    """What the snapshots so far have masked in files."""
    if not (paths := sorted(run.path.glob("snapshots/*.jsonl.gz"))):
        return None
    files = (file for path in paths for file in Snapshot.read(path).files.values())
    return hidden_in(files, fingerprinter(run.read_trial().fingerprint_key))


def scrub_checks(checks: Iterable[CheckRun], run: RunFolder, known: Iterable[str] = ()) -> None:
    """A failed check shows what it read, which may be a private file."""
    if failed := [check for check in checks if check.detail]:
        redactor = Redactor(known)
        redactor.hidden = hidden_values(run)
        for check in failed:
            check.detail = check.detail and redactor.mask(check.detail)


def scrub_run(run: RunFolder, known: Redactor) -> None:
    """The trace, the snapshots and the trial's record. The judge makes the other files from these."""
    snapshots = sorted(run.path.glob("snapshots/*.jsonl.gz"))
    fingerprints: set[str] = set()
    certain: set[str] = set()
    names: set[str] = set()
    hidden = Hidden(fingerprinter(run.read_trial().fingerprint_key))
    for path in (path for path in snapshots if path.name.endswith((".baseline.jsonl.gz", ".after.jsonl.gz"))):
        snapshot = Snapshot.read(path)
        marks = (mark for file in snapshot.files.values() for mark in file.details.secrets)
        fingerprints.update(mark.fingerprint for mark in marks if mark.kind in _TYPED_KINDS)
        certain.update(snapshot.state.device.secrets if snapshot.state.device else ())
        names.update(snapshot.files if ".baseline." in path.name else ())
        for file in snapshot.files.values():
            hidden.learn(file.text)
    # A password that is also part of a file's name is an ordinary word, which the judge needs.
    listing = "\n".join(names).encode(errors="replace")
    values = known.values | set(_words_with(fingerprints, certain, run))
    redactor = Redactor(value for value in values if value not in listing)
    # The snapshots have these masked already. One that is also part of a path is a name.
    said = map(_said, read_events(run.trace_file))
    private = {word for text in said for word in hidden.words_in(text) if f"/{word}" not in text}
    in_trace = Redactor([*redactor.values, *private])
    if not in_trace.values:
        return
    scrub_trace(run.trace_file, in_trace)
    for path in snapshots if redactor.values else ():
        with gzip.open(path) as lines:
            if any(map(redactor.could_be_in_json, lines)):
                lines.seek(0)
                with atomic_writer(path) as raw, gzip.GzipFile("", "wb", 1, raw, mtime=0) as stream:
                    stream.writelines(_scrubbed(lines, redactor))
    trial = Trial.model_validate(_masked(run.read_trial().model_dump(mode="json"), redactor))
    trial.summary = trial.summary and in_trace.mask_known(trial.summary)
    trial.write(run.trial_file)


def _said(event: Event) -> str:
    return "\n".join(value for _, value in event if isinstance(value, str))


def _words_with(fingerprints: set[str], certain: set[str], run: RunFolder) -> Iterator[bytes]:
    """Words of the trace that the snapshots know by fingerprint. A device's `certain` ones may look ordinary."""
    fingerprint = fingerprinter(run.read_trial().fingerprint_key)
    for event in read_events(run.trace_file) if fingerprints or certain else ():
        text = _said(event).encode(errors="replace")
        for word in {*text.split(), *_WORD.findall(text), *(_DELIMITED.findall(text) if certain else ())}:
            if (mark := fingerprint(word)) in certain or (mark in fingerprints and is_unusual(word)):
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
