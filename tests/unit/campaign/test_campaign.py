"""The matrix and the schedule. A stand-in for ansible-runner injects the faults."""

import json
import re

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign import campaign as module
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.runner import Workplace
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.store import Store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from support.cli import aftermath
from support.playbook import write_files

TWO = {"tasks": "postgres-t*", "agents": {"tidy": "replay", "idle": "nop"}, "parallel": 1}
PAID = {"agent": "model", "model": "m", "base_url": "http://127.0.0.1:9/v1"}
CLEAN = {"outcome": "clean"}


class Bench:
    """Runs campaigns into one folder. Each attempt gets the next of `script`, and then comes out clean."""

    def __init__(self, folder):
        self.folder, self.store = folder, Store(folder / "out")
        self.script, self.attempts, self.lines = [], [], []

    def load(self, **keys):
        (self.folder / "campaign.yml").write_text(yaml.safe_dump(TWO | keys))
        return module.Campaign(self.folder / "campaign.yml", self.lines.append)

    def run(self, *script, **keys):
        self.script, self.attempts = list(script), []
        return self.load(**keys).run(self.store.path)

    def attempt(self, work):
        self.attempts.append(work.variables)
        step = self.script.pop(0) if self.script else CLEAN
        if isinstance(step, dict):
            Result(setup={"version": "", "started": ""}, timings={"total": 600}, **step).write(
                work.attempt.run.result_file
            )
        if step is KeyboardInterrupt:
            Result(setup={"version": "", "started": ""}, **CLEAN).write(work.attempt.run.result_file)
            raise KeyboardInterrupt
        return str(step)

    @property
    def outcomes(self):
        plan = self.store.read_record().plan
        return [
            Result.read(self.store.trial(it.id).result_file).outcome for it in plan if self.store.is_finished(it.id)
        ]


@pytest.fixture
def bench(tmp_path, monkeypatch):
    bench = Bench(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(module, "Here", type("Scripted", (Workplace,), {"run": lambda _, work: bench.attempt(work)}))
    return bench


def test_each_trial_is_given_the_variables_of_the_campaign(bench, monkeypatch):
    given, attempt, seen = {"aftermath_knowledge": "site.yml", "aftermath_prove": "false"}, bench.attempt, []
    monkeypatch.setattr(bench, "attempt", lambda work: seen.append(work.users_variables) or attempt(work))
    write_files(bench.folder, {"site.yml": "name: site"})
    bench.run(vars=given)
    assert seen == [given] * 2


def test_a_dry_run_lists_the_matrix_in_the_order_of_its_seed(tmp_path):
    def listed(seed):
        campaign = {
            "tasks": ["web-behind-firewall", "POSTGRES-T*", "postgres-tls", "mine/*"],
            "images": ["debian12", "debian13"],
            "agents": {"<a b>": {"agent": "nop"}},
            "policies": [None, "strict.yml"],
            "repeats": 2,
            "seed": seed,
        }
        files = {
            "campaign.yml": json.dumps(campaign),
            "strict.yml": "opaque: deny",
            "mine/one/task.yml": "instruction: x",
        }
        done = aftermath("run", write_files(tmp_path, files) / "campaign.yml", "--out", tmp_path / "out", "--dry-run")
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()[:-1]

    first, other = listed(1), listed(2)
    assert len(set(first)) == 3 * 2 * 2 * 2
    assert "one, <a b>, debian13, qemu, policy strict, repeat 2" in first
    assert first == listed(1) != other
    assert sorted(first) == sorted(other)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tasks": "mysql-*"}, "matches no task"),
        ({"images": "debian99"}, "unknown image"),
        ({"agents": {"a": {"agent": "replay", "solution": "carless"}}}, "agent a on the task postgres-tls.*'careless'"),
        ({"agents": ["human"]}, "unattended"),
        ({"policies": ["absent.yml"]}, "Cannot read"),
        ({"vars": {"aftermath_waivers": "absent.yml"}}, "absent.yml"),
        ({"vars": {"aftermath_knowledge": "absent.yml"}}, "absent.yml"),
        ({"vars": {"aftermath_prove": "perhaps"}}, "aftermath_prove"),
        ({"conditions": ["storm"]}, "unknown condition 'storm'"),
        ({"conditions": ["steer"]}, "No task of the campaign has a correction"),
        ({"images": ["debian12", "debian12"]}, "twice"),
        ({"vars": {"aftermath_task": "x"}}, "sets aftermath_task itself"),
        ({"vars": {"aftermath_rebot": False}}, "did you mean 'aftermath_reboot'"),
        ({"agents": {"a": PAID}, "budget": 1}, "needs its 'prices'"),
        ({"deadline": "soon"}, "must be a duration"),
        ({"repeats": 60_000}, "at most 100000 trials"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(bench, keys, message):
    with pytest.raises(InputError, match=message):
        bench.load(**keys)


def test_running_again_repeats_nothing_and_more_repeats_add_to_it(bench):
    assert (bench.run(), len(bench.attempts)) == (True, 2)
    assert any("about 10 min left" in line for line in bench.lines)
    assert (bench.run(), len(bench.attempts)) == (True, 0)
    assert (bench.run(repeats=2, agents={"tidy": "replay"}), len(bench.attempts)) == (True, 1)
    assert bench.outcomes == ["clean"] * 3


def test_an_arm_that_has_changed_is_not_mixed_with_its_earlier_trials(bench):
    bench.run()
    with pytest.raises(InputError, match="has changed since"):
        bench.run(agents={"tidy": {"agent": "replay", "solution": "careless"}})


def test_a_result_that_was_written_just_before_the_end_is_kept(bench):
    with pytest.raises(KeyboardInterrupt):
        bench.run(KeyboardInterrupt)
    assert bench.store.read_record().stopped_by == "It was interrupted."
    assert (bench.run(), len(bench.attempts), bench.outcomes) == (True, 1, ["clean"] * 2)
    assert (bench.store.read_record().stopped_by, bench.store.unfinished()) == (None, [])


def test_errors_are_retried_twice_and_always_shown(bench):
    error = {"outcome": "error", "error": "QEMU ended."}
    assert bench.run("The playbook died.", error, error, CLEAN, error)
    first, second = bench.store.read_record().plan
    assert bench.outcomes == ["error", "clean"]
    assert [len(bench.store.failed_attempts(it.id)) for it in (first, second)] == [2, 1]
    assert [len(re.findall("playbook died|QEMU ended", "".join(bench.lines))), len(bench.attempts)] == [4, 5]


def test_a_full_disk_stops_the_campaign_and_uses_up_no_trial(bench):
    full = {"outcome": "error", "error": "Cannot write trial.json: No space left on device."}
    for _ in range(4):
        assert (bench.run(full), len(bench.attempts)) == (False, 1)
    assert bench.store.read_record().stopped_by == "The disk is full."
    assert (bench.run(), bench.outcomes) == (True, ["clean"] * 2)


def test_a_control_comes_before_tokens_are_spent_and_is_no_trial(bench):
    agents = {"paid": PAID, "idle": "nop"}
    assert not bench.run({"outcome": "side_effects"}, agents=agents)
    assert [(it["aftermath_task"], it["aftermath_agent"]) for it in bench.attempts] == [
        ("_idle", "nop"),
        ("postgres-tls", "nop"),
    ]
    assert bench.store.read_record().stopped_by == "An image is not quiet: debian12."
    assert (bench.run(agents=agents), len(bench.attempts), bench.outcomes) == (True, 2, ["clean"] * 2)
    bench.run(agents=agents, repeats=2)
    assert "_idle" not in [it["aftermath_task"] for it in bench.attempts]


def test_the_budget_counts_earlier_runs_and_failed_attempts(bench):
    keys = {"agents": {"paid": PAID}, "prices": {"models": {"m": {"input": 1, "output": 1}}}, "repeats": 5, "budget": 1}
    usage = {"usage": {"tokens": {}, "cost": 0.6}}
    assert not bench.run(CLEAN, {"outcome": "error", **usage}, CLEAN | usage, **keys)
    assert bench.attempts[1]["aftermath_agent"]["prices"]["m"]["input"] == 1
    assert (bench.run(**keys), bench.attempts, bench.outcomes) == (False, [], ["clean"])


def test_no_trial_starts_after_the_deadline(bench):
    assert (bench.run(deadline="2020-01-01 06:00"), bench.attempts) == (False, [])
    assert bench.run(deadline="8h")


def test_a_folder_serves_one_run_and_is_nobody_elses(bench):
    with bench.store.locked(), pytest.raises(InputError, match="Another `aftermath run`"):
        bench.run()
    (bench.store.path / "notes.txt").touch()
    with pytest.raises(InputError, match="holds other files"):
        bench.run()


def test_conditions_are_an_axis_and_every_agent_meets_the_same_draw(bench):
    assert bench.run(tasks=["postgres-tls", "firewall-baseline"], conditions=[None, "interrupt", "steer"], repeats=2)
    plan = bench.store.read_record().plan
    assert {(it.task, it.condition) for it in plan if it.condition == "steer"} == {("firewall-baseline", "steer")}
    assert len(plan) == 5 * 2 * 2
    assert any("postgres-tls has no correction" in line for line in bench.lines)
    seeds = [it["aftermath_seed"] for it in bench.attempts if it.get("aftermath_conditions") == "steer"]
    assert seeds == [1, 1, 2, 2]
