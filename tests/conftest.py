from contextlib import suppress

import psutil
import pytest
import support.described  # noqa: F401


@pytest.fixture
def lab():
    """A real lab with one node, node1, that the test may ruin."""
    from support.lab import running_lab

    with running_lab() as lab:
        yield lab


@pytest.fixture(scope="module")
def shared_lab():
    """A real lab with node1 and node2, shared by the tests of a module."""
    from support.lab import lab_spec, running_lab

    with running_lab(lab_spec(2)) as lab:
        yield lab


@pytest.fixture
def state_home(tmp_path, monkeypatch):
    """A state folder of the test's own, with a space in its path, which is too long for a Unix socket."""
    from support.leftovers import processes_of

    folder = tmp_path / "state, of labs" / ("long" * 30)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    yield folder
    for process in processes_of(folder):
        with suppress(psutil.NoSuchProcess):
            process.kill()
