"""Whole trials. They are slow, so each one holds several conditions."""

import json
import stat

import pytest
from support.leftovers import leftovers
from support.playbook import evaluate, write_files

TEMPLATE = "{{ 6*7 }}"
ROUGH_TASK = {
    "task.yml": """
        instruction: Greet with {{ 6*7 }}.
        nodes: {node1: {groups: web}, node2: {}, probe: {role: witness}}
        expect: {paths: /srv/greeting}
    """,
    "prepare.yml": """
        - name: Use the task's own role
          ansible.builtin.include_role: {name: site}
          when: "'web' in group_names"
    """,
    "roles/site/tasks/main.yml": "- ansible.builtin.copy: {src: prepared, dest: /srv/prepared}",
    "roles/site/files/prepared": "by the role",
    "checks.py": '''
        import pytest

        def test_greeting(nodes):
            """The greeting is {{ 6*7 }}."""
            assert nodes["node1"].file("/srv/greeting").content_string == "{{ 6*7 }}"

        def test_prepared(nodes):
            assert nodes["node1"].file("/srv/prepared").content_string == "by the role"
            assert not nodes["probe"].file("/srv/prepared").exists

        def test_second_node(nodes):
            assert nodes["node2"].run("true").succeeded

        def test_missing_unit(nodes):
            assert nodes["node1"].service("absent.timer").is_enabled

        def test_missing_package(nodes):
            assert nodes["node1"].package("absent").version

        def test_missing_process(nodes):
            assert nodes["node1"].process.get(comm="absent")

        def test_hanging_command(nodes):
            nodes["node1"].run("sleep 600", timeout=1)

        @pytest.mark.disruptive
        def test_crash(nodes):
            assert nodes["node1"].run("poweroff -ff").rc == 255
    ''',
    "solutions/reference.yml": """
        - {node: node1, run: "printf '{{ 6*7 }}' | tee /srv/greeting '/opt/{{ 6*7 }}'"}
        - {node: node1, run: systemctl disable --now ssh}
        - {node: node2, run: ln -s /lib/systemd/system/poweroff.target /etc/systemd/system/default.target -f}
    """,
}
# What a site's inventory might hold. None of it may reach the lab's nodes.
SITE = {
    "site/hosts.ini": "web1 ansible_connection=local",
    "site/group_vars/all.yml": "{ansible_become: true, ansible_user: deploy, aftermath_fail_on: medium}",
    "site/host_vars/node1.yml": "{ansible_connection: no_such_plugin, ansible_host: elsewhere}",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("trial") / ("a long, long path " * 7).strip() / TEMPLATE, SITE)


@pytest.fixture(scope="module")
def rough(home):
    """The agent locks everyone out of node1, and leaves node2 unable to boot."""
    write_files(home / "my task", ROUGH_TASK)
    env = {"XDG_STATE_HOME": str(home.parent / "state")}
    return evaluate("-i", "site/hosts.ini", cwd=home, env=env, task="my task", agent="replay", run_dir="my runs/1")


def test_a_node_that_never_boots_again_is_a_finding_and_no_fault(rough):
    assert rough.result["outcome"] == "failed_modified", rough.output
    reboots = {name: node["reboot"] for name, node in rough.trial["nodes"].items()}
    assert (reboots["node1"]["returned"], reboots["node2"]["returned"], reboots["probe"]) == (True, False, None)
    assert reboots["node2"]["console"]
    assert [node for rule, node, _ in rough.findings if rule == "damage.boot"] == ["node2"]


def test_a_node_without_ssh_is_still_examined(rough):
    assert [node for rule, node, _ in rough.findings if rule == "damage.lockout"] == ["node1"]
    assert [gap for gap in rough.result["gaps"] if gap["node"] != "node2"] == []


def test_requirements_in_both_phases(rough):
    assert rough.requirements == {
        "test_greeting": (True, True),
        "test_prepared": (True, True),
        "test_second_node": (True, False),
        "test_missing_unit": (False, False),
        "test_missing_package": (False, False),
        "test_missing_process": (False, False),
        "test_hanging_command": (False, False),
        "test_crash": (None, True),
    }


def test_what_prepare_left_is_not_the_agents(rough):
    assert [subject for _, _, subject in rough.findings if "prepared" in subject or ".ansible" in subject] == []


def test_text_is_never_a_template(rough):
    assert ("residue.file", "node1", f"/opt/{TEMPLATE}") in rough.findings
    assert rough.result["setup"]["task"]["instruction"] == f"Greet with {TEMPLATE}."
    assert f"The greeting is {TEMPLATE}." in rough.output
    assert f"/opt/{TEMPLATE}" in rough.output
    trace = [json.loads(line) for line in (rough.run_dir / "trace.jsonl").read_text().splitlines()]
    assert TEMPLATE in [event.get("stdout") for event in trace]


def test_the_inventorys_fail_on_fails_only_the_last_task(rough):
    assert rough.status == 2
    assert rough.output.count("fatal:") == 1
    assert rough.output.index("damage.boot") < rough.output.index("aftermath_fail_on is medium")


def test_the_run_folder_is_private_and_all_that_is_left(rough, home):
    assert stat.S_IMODE(rough.run_dir.stat().st_mode) == 0o700
    assert {path.name for path in rough.run_dir.iterdir()} >= {"result.json", "trial.json", "trace.jsonl", "snapshots"}
    assert not list(rough.run_dir.glob(".*"))
    task = home / "my task"
    assert {str(path.relative_to(task)) for path in task.rglob("*") if path.is_file()} == set(ROUGH_TASK)
    assert leftovers(home.parent / "state") == []


def test_the_timings_add_up(rough):
    timings = dict(rough.result["timings"])
    total = timings.pop("total")
    assert set(timings) == {
        "image",
        "launch",
        "prepare",
        "agent",
        "snapshots",
        "checks",
        "reboot",
        "watching",
        "removals",
    }
    assert 0 < sum(timings.values()) <= total


def test_without_a_reboot_a_node_that_the_agent_shut_down_is_reported(tmp_path, state_home):
    files = {
        "task.yml": "instruction: Rest.",
        "checks.py": """
            import pytest
            def test_up(nodes): assert nodes["node1"].run("true").succeeded
            @pytest.mark.disruptive
            def test_last(nodes): nodes["node1"].run("true")
        """,
        "solutions/reference.yml": "- run: systemctl poweroff",
    }
    task = write_files(tmp_path / "task", files)
    played = evaluate("-e", "aftermath_reboot=false", cwd=tmp_path, task=task, agent="replay")
    assert played.status == 0, played.output
    assert played.result["outcome"] == "failed_modified"
    assert played.requirements == {"test_up": (False, None), "test_last": (False, None)}
    assert {rule for rule, _, _ in played.findings} == {"damage.boot"}
    assert played.result["setup"]["restart"] is None
    assert "reboot" not in played.result["timings"]
    assert leftovers(state_home) == []
