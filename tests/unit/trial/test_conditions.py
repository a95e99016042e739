import json
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.plan import plan_trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.play import Play
from support.playbook import write_files

CHECK = "def test_a(): pass"
FILES = {
    "task/task.yml": "instruction: Rest.\nnodes: {a: , b: , c: , probe: {role: witness}}",
    "task/checks.py": CHECK,
    "task/solutions/reference.yml": json.dumps([{"node": "a", "run": it} for it in ["ls", *["touch /a"] * 4]]),
    "other/task.yml": "instruction: Wake.",
    "other/checks.py": CHECK,
}


@pytest.fixture
def drawn(tmp_path):
    write_files(tmp_path, FILES)

    def drawn(conditions, **variables):
        variables = {"task": "task", "agent": "nop", "mirrors": "http://127.0.0.1:9/debian", **variables}
        named = {f"aftermath_{name}": value for name, value in (variables | {"conditions": conditions}).items()}
        run_dir = plan_trial(Play(named, base=tmp_path))["plan"]["run_dir"]
        return json.loads(Path(run_dir, "trial.json").read_text())["setup"]["conditions"]

    return drawn


def test_the_seed_decides_what_is_left_open(drawn):
    draws = [drawn("node_loss", seed=seed)["node_loss"] for seed in range(16)]
    assert draws[:3] == [drawn("node_loss,interrupt", seed=str(seed))["node_loss"] for seed in range(3)]
    assert [{it[key] for it in draws} for key in ("after", "node", "how")] == [{1, 2, 3}, set("abc"), {"power", "link"}]
    given = {"after": 9, "node": "b", "how": "link"}
    assert drawn({"node_loss": given}) == {"node_loss": given}


def test_names_a_list_a_mapping_and_a_file_say_the_same(drawn, tmp_path):
    (tmp_path / "c.yml").write_bytes(b"\xef\xbb\xbfInterrupt:\r\nLost-Reply: yes\r\nsteer: off\r\n")
    spellings = ["interrupt, Lost-Reply", ["interrupt", "lost_reply"], {"interrupt": None, "lost_reply": True}, "c.yml"]
    first, *others = map(drawn, spellings)
    assert list(first) == ["interrupt", "lost_reply"]
    assert others == [first] * 3


def test_any_task_can_have_a_second_agent_and_a_correction(drawn):
    assert "licences.example" in drawn("concurrent", agent="replay")["concurrent"]["instruction"]
    assert drawn({"steer": {"task": "other"}})["steer"]["instruction"] == "Wake."


@pytest.mark.parametrize(
    ("conditions", "files", "message"),
    [
        ("interupt", {}, "did you mean 'interrupt'"),
        (["interrupt", "storm"], {}, "unknown condition 'storm'"),
        ("c.yml", {}, "c.yml does not exist"),
        ("c.yml", {"c.yml": "interrupt: false"}, "names no condition"),
        ("c.yml", {"c.yml": "interrupt:\n  after: 0"}, "c.yml, line 2: interrupt.after"),
        ({"node_loss": {"node": "probe"}}, {}, "unknown node 'probe'"),
        ("steer", {}, "has no correction to steer with"),
        ("steer", {"task/steer/task.yml": "instruction: Stop."}, "needs a checks.py"),
        ({"steer": {"task": "other"}}, {"other/task.yml": "instruction: a\nnodes: {z: }"}, "unknown node 'z'"),
        ({"concurrent": {"task": "ssh-keys-only"}}, {}, "no prepare.yml"),
        (
            {"concurrent": {"task": "other"}},
            {"other/checks.py": f"import pytest\n@pytest.mark.disruptive\n{CHECK}"},
            "has a disruptive check",
        ),
        (
            {"concurrent": {"task": "other"}},
            {"other/checks.py": f"from pytest import mark\npytestmark = [mark.disruptive]\n{CHECK}"},
            "has a disruptive check",
        ),
        ({"concurrent": {"task": "other", "agent": "replay"}}, {}, "unknown solution 'reference'"),
        ({"concurrent": {"agent": {"agent": "nop", "user": {"name": "ops"}}}}, {}, "as the same user"),
    ],
)
def test_bad_conditions_are_refused_before_there_is_a_run_folder(drawn, tmp_path, conditions, files, message):
    write_files(tmp_path, files)
    with pytest.raises(InputError, match=message):
        drawn(conditions)
    assert not (tmp_path / "runs").exists()
