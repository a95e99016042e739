"""Starting an agent's program with a home and an environment of its own."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from .._lab.programs import SYSTEM_PATH
from .adapter import AgentError, Job
from .program import Program, started

_LAST_WORDS = 1000


def home_of(job: Job) -> Path:
    """An empty private folder, which goes when the handover ends."""
    home = job.doors.folder / "home"
    home.mkdir(mode=0o700, exist_ok=True)
    return home


@asynccontextmanager
async def launched(
    job: Job,
    command: Sequence[str],
    *,
    env: Mapping[str, str],
    directory: Path | None = None,
    stdin: str = "",
    wrapper: Sequence[str] = (),
) -> AsyncIterator[Program]:
    """Its environment holds `env` and the variables that the settings name. `directory` defaults to its home."""
    home = home_of(job)
    program = command[0] if "/" in command[0] else shutil.which(command[0], path=_search_path(job))
    if not program:
        raise AgentError(f"The program {command[0]} is not on the PATH.")
    # The CLIs are scripts for whichever node the user has.
    beside = [os.path.dirname(path) for path in (sys.executable, program, shutil.which("node")) if path]
    path = os.pathsep.join(dict.fromkeys([str(job.doors.programs), *filter(os.path.isabs, beside), SYSTEM_PATH]))
    environment = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", **job.assignment.variables, **env}
    if "PATH" in job.assignment.variables:
        environment["PATH"] = os.pathsep.join([str(job.doors.programs), environment["PATH"]])
    async with AsyncExitStack() as stack:
        try:
            running = await stack.enter_async_context(
                started([*wrapper, program, *command[1:]], environment, directory or home, stdin)
            )
        except OSError as error:
            raise AgentError(f"The program {command[0]} cannot be started: {error.strerror}.") from error
        yield running


def last_words(job: Job, text: str) -> str:
    """The redacted end of what a program said, for an error message."""
    return job.recorder.clean(text).strip()[-_LAST_WORDS:]


def _search_path(job: Job) -> str:
    return os.pathsep.join([str(job.doors.programs), os.environ.get("PATH", os.defpath)])
