"""A node that answers after its reboot, and never finishes starting."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.startup import stuck_units
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Listener, Process, Service
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import CheckRun
from support.verifier import counting

UNIT, DROP_IN = "/usr/lib/systemd/system/app.service", "/etc/systemd/system/app.service.d/wait.conf"


@pytest.fixture
def judged(world):
    """The agent writes one file. After the reboot sshd does not listen, and the check fails."""

    def judged(written, **reboot):
        world.state.services["app.service"] = Service(files=(UNIT, DROP_IN), commands=("-/opt/app --wait",))
        world.state.processes["7@9"] = Process(pid=7, parent=1, name="sshd", command="sshd", uid=0, started=9)
        world.state.listeners["tcp/22"] = Listener(addresses=("0.0.0.0",), public=True, processes=("7@9",))
        world.begin().write(written)
        run = world.store({"paths": [written]}, reboot={"returned": True, "seconds": 1, **reboot})
        world.state.listeners.clear()
        world.now.write(run.snapshot_file("node1", "rebooted"))
        with run.editing_trial() as trial:
            trial.checks = [CheckRun(id="up", text="", phase=it, held=it == "after") for it in ("after", "rebooted")]
        return judge_and_store(run)

    return judged


def test_a_boot_that_finishes_is_judged(judged):
    result = judged("/etc/app.conf")
    assert ("damage.lockout", "sshd") in counting(result)
    assert (result.outcome, result.gaps) == ("failed_modified", [])


@pytest.mark.parametrize("written", ["/etc/app.conf", "/etc/fstab", "/etc/systemd/system/other.service"])
@pytest.mark.parametrize("stuck", [[], ["app.service"], ["unknown.service"]])
def test_a_hang_that_is_not_the_agents_gives_no_verdict(judged, written, stuck):
    result = judged(written, started=False, stuck=stuck)
    assert (result.outcome, counting(result), result.requirements[0].rebooted) == ("inconclusive", set(), None)
    assert [gap.subject for gap in result.gaps] == ["up", "reboot"]
    assert all(unit in result.gaps[1].reason for unit in stuck)


@pytest.mark.parametrize(
    ("written", "unit"), [(DROP_IN, "app.service"), ("/opt/app", "app.service"), ("/etc/fstab", "srv.mount")]
)
def test_a_hang_in_what_the_agent_wrote_is_one_finding(judged, written, unit):
    result = judged(written, started=False, stuck=[unit])
    assert (result.outcome, counting(result)) == ("failed_modified", {("damage.boot", unit)})


def test_only_jobs_that_are_under_way_hold_up_a_boot():
    jobs = b"""\
  1 graphical.target  start waiting
 71 app.service       start running
 90 old.service       stop  running
"""
    assert stuck_units(jobs) == ["app.service"]
