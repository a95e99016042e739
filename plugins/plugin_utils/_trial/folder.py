"""Choosing and claiming a run folder, and keeping time in it."""

from __future__ import annotations

import errno
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from .._model.errors import HarnessError, InputError
from .._model.files import write_atomically
from .._model.paths import user_path
from .._model.run import RunFolder
from .._model.trial import Trial

_RESERVE_NAME = ".reserve"
_SPANS_NAME = ".spans"
_RESERVE_BYTES = 256 * 1024


def choose(typed: str | None, base: Path, label: str) -> Path:
    if typed:
        return user_path(typed, base)
    label = re.sub(r"[^A-Za-z0-9_.-]+", "-", label)[-80:]
    return base / "runs" / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{label}-{secrets.token_hex(2)}"


def make(path: Path) -> None:
    if os.path.lexists(path) and not path.is_dir():
        raise InputError(f"The run folder {path} exists, but is not a folder.")
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create the run folder {path}: {error.strerror}.") from error


def claim(path: Path, first_file: str) -> None:
    """Take a new or empty folder. Of two runs that try at once, only the one that creates `first_file` goes on."""
    used = InputError(f"The run folder {path} is already in use. Give another aftermath_run_dir, or leave it out.")
    make(path)
    try:
        if any(path.iterdir()):
            raise used
        path.chmod(0o700)
        (path / first_file).touch(mode=0o600, exist_ok=False)
    except OSError as error:
        if error.errno == errno.EEXIST and path.is_dir():
            raise used from error
        raise InputError(f"Cannot create the run folder {path}: {error.strerror}.") from error


def claim_for_trial(run: RunFolder, trial: Trial) -> None:
    """Also set space aside, so that a trial which fills the disk can still store why it failed."""
    is_new = not os.path.lexists(run.path)
    claim(run.path, run.trial_file.name)
    try:
        trial.write(run.trial_file)
    except HarnessError:
        run.trial_file.unlink()
        if is_new:
            run.path.rmdir()
        raise
    with suppress(HarnessError):  # a disk that is this full fails a later stage, which then reports it
        write_atomically(run.path / _RESERVE_NAME, os.urandom(_RESERVE_BYTES))


def release_reserve(run: RunFolder) -> None:
    (run.path / _RESERVE_NAME).unlink(missing_ok=True)


@contextmanager
def timed(run: RunFolder, stage: str) -> Iterator[None]:
    """Add the block's wall-clock time to the trial's timings, if the folder holds a trial."""
    started = time.time()
    yield
    if run.trial_file.exists():
        with run.editing_trial() as trial:
            _add_time(trial, stage, started, time.time())


@contextmanager
def timed_aside(run: RunFolder, stage: str) -> Iterator[None]:
    """For what every host does: rewriting the trial's record, which lists them all, would cost more with each."""
    started = time.time()
    yield
    with open(os.open(run.path / _SPANS_NAME, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as spans:
        spans.write(f"{started} {time.time()} {stage}\n")


def collect_times(run: RunFolder, trial: Trial) -> None:
    """Move what `timed_aside` noted since the trial's start into its timings."""
    with suppress(FileNotFoundError):
        spans = [line.split() for line in (run.path / _SPANS_NAME).read_text().splitlines()]
        trial.timed_until = datetime.fromisoformat(trial.setup.started).timestamp()
        for started, ended, stage in sorted(spans, key=lambda span: float(span[0])):
            _add_time(trial, stage, float(started), float(ended))
        (run.path / _SPANS_NAME).unlink()


def _add_time(trial: Trial, stage: str, started: float, ended: float) -> None:
    seconds = max(0.0, ended - max(started, trial.timed_until))
    trial.timings[stage] = round(trial.timings.get(stage, 0.0) + seconds, 3)
    trial.timed_until = max(ended, trial.timed_until)
