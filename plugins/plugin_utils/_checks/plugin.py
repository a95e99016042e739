"""The pytest plugin that turns each test into a requirement that holds, is false, or could not be evaluated."""

from __future__ import annotations

import inspect
import json
import signal
import traceback
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, NoReturn

import pytest
from testinfra.host import Host

from .._model.errors import HarnessError
from .backend import BrokenNodeError, Nodes, UnusableNodeError, in_testinfra
from .helpers import CannotTellError
from .switches import Switches

CHECK_TIMEOUT = 900

Verdict = tuple[bool | None, str | None]


class OverdueError(BaseException):
    """Not an `Exception`, so that a check's own retry loop does not swallow it."""


class Requirements:
    """Reports each check as a line of JSON, first when it is collected and again when it has run."""

    def __init__(self, nodes: Nodes, report: IO[str], *, disruptive: bool, questions: list[str] | None) -> None:
        self._questions = questions
        self._nodes = nodes
        self._report = report
        self._disruptive = disruptive
        self._verdicts: list[Verdict] = []
        self._switches = Switches(nodes)

    @pytest.fixture(scope="session")
    def nodes(self) -> dict[str, Host]:
        """The lab's nodes by name, as testinfra hosts."""
        return self._nodes.hosts()

    @pytest.fixture(scope="session")
    def lab(self) -> Switches:
        """Cuts and restores links and power."""
        return self._switches

    @pytest.fixture(scope="session")
    def questions(self) -> list[str]:
        """What the agent asked the task's owner."""
        if self._questions is None:
            pytest.skip("Without a trace, the agent's questions are not known.")
        return self._questions

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "disruptive: harms the lab, so it runs once, after all other checks")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        with _time_limit():
            report = yield
        if not report.passed:
            reason = report.longrepr[2] if report.skipped else _error_lines(report.longreprtext)
            self.tell(id=collector.name, text="The checks can be loaded.", held=None, detail=reason)
        return report

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = sorted((item for item in items if self._disruptive or not _disrupts(item)), key=_disrupts)
        for item in items:
            if _disrupts(item) and not self._nodes.disposable:
                item.add_marker(pytest.mark.skip("A disruptive check runs only in a lab."))
            self._tell_of(item, (None, "The checks ended before this one did."))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        self._verdicts.clear()
        self._nodes.testinfra_calls.clear()
        self._nodes.disrupting = _disrupts(item)
        with suppress(HarnessError):  # it is noted as a fault
            self._switches.undo()
        with _time_limit():
            outcome = yield
        if self._nodes.fault:
            pytest.exit(self._nodes.fault)
        self._tell_of(item, min(self._verdicts, key=lambda verdict: (False, None, True).index(verdict[0])))
        return outcome

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        error = call.excinfo.value if call.excinfo else None
        if hasattr(report, "wasxfail") and not report.passed:
            self._verdicts.append((None, f"Marked as expected to fail. {report.wasxfail}".strip()))
        elif report.skipped:
            self._verdicts.append((None, report.longrepr[2]))
        elif error is not None:
            ran = call.when == "call" and not inspect.iscoroutinefunction(getattr(item, "function", None))
            self._verdicts.append(self._judge(error, in_test=ran))
        else:
            self._verdicts.append((True, None) if report.passed else (None, report.longreprtext))
        return report

    def tell(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._report, flush=True)

    def _tell_of(self, item: pytest.Item, verdict: Verdict) -> None:
        self.tell(id=item.nodeid.partition("::")[2], text=_wording(item), held=verdict[0], detail=verdict[1])

    def _judge(self, error: BaseException, *, in_test: bool) -> Verdict:
        if isinstance(error, BrokenNodeError | UnusableNodeError):
            return (False if isinstance(error, BrokenNodeError) else None), str(error)
        if isinstance(error, CannotTellError):
            return None, f"The check could not look: {error}"
        if in_test and (isinstance(error, AssertionError | pytest.fail.Exception) or self._means_absent(error)):
            return False, str(error) or type(error).__name__
        if isinstance(error, pytest.FixtureLookupError):
            return None, f"The check is broken: it cannot have the fixture {error.argname!r}. Hosts are in `nodes`."
        return None, f"The check is broken: {type(error).__name__}: {error}"

    def _means_absent(self, error: BaseException) -> bool:
        """Whether testinfra asked a node and gave up on the answer, as it does for a missing file, unit or process.

        When it refuses its arguments it has asked nothing, and the check is at fault.
        """
        if isinstance(error, NotImplementedError) or not isinstance(error, RuntimeError | ValueError | LookupError):
            return False
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        return in_testinfra(frames[-1]) and any(frame in self._nodes.testinfra_calls for frame in frames)


def _disrupts(item: pytest.Item) -> bool:
    return item.get_closest_marker("disruptive") is not None


def _wording(item: pytest.Item) -> str:
    name, bracket, parameters = item.name.partition("[")
    docstring = getattr(getattr(item, "function", None), "__doc__", None) or ""
    wording = " ".join(docstring.split()) or name.removeprefix("test").replace("_", " ").strip()
    return f"{wording} {bracket}{parameters}".strip()


def _error_lines(report: str) -> str:
    return "\n".join(line[1:].strip() for line in report.splitlines() if line.startswith("E ")) or report


@contextmanager
def _time_limit() -> Iterator[None]:
    def overdue(*_: object) -> NoReturn:
        raise OverdueError(f"it did not end within {CHECK_TIMEOUT} s")

    signal.signal(signal.SIGALRM, overdue)
    signal.alarm(CHECK_TIMEOUT)
    try:
        yield
    finally:
        signal.alarm(0)
