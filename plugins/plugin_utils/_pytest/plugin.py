"""The pytest plugin. Every pytest that is installed beside us imports it, so all else is imported when used."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .run import Run


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("aftermath").addoption(
        "--aftermath-run", metavar="FOLDER", help="The run folder that the aftermath fixture reads."
    )


def pytest_sessionstart(session: pytest.Session) -> None:
    if os.environ.get("MOLECULE_VERIFIER_NAME") == "testinfra" and not hasattr(session.config, "workerinput"):
        from .molecule import ensure_verified

        ensure_verified()


@pytest.fixture(scope="session")
def aftermath(pytestconfig: pytest.Config) -> Run:
    """The run's `outcome`, `findings` and `changes`. `aftermath.on(host)` has those of one host."""
    from .._model.errors import AftermathError
    from .molecule import scenario_run
    from .run import Run

    typed = pytestconfig.getoption("aftermath_run")
    try:
        return Run.read(pytestconfig.invocation_params.dir / typed if typed else scenario_run())
    except AftermathError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
