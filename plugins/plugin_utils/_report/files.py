"""The files of a run folder that follow from its result."""

from __future__ import annotations

from contextlib import suppress

from .._model.errors import AftermathError
from .._model.result import Result
from .._model.run import RunFolder
from .atif import write_trajectory
from .junit import write_junit
from .trial_page import write_page


def write_reports(run: RunFolder, result: Result) -> None:
    """A pipeline goes by `junit.xml`. A disk too full for the others, or a damaged trace, does not undo the verdict."""
    write_junit(run, result)
    for write in (write_page, *([write_trajectory] if result.setup.agent else [])):
        with suppress(AftermathError):
            write(run, result)
