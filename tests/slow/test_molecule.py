"""Combinations of scenario, verifier and provider that CI has no time for."""

import json
import os
import subprocess

import pytest
from support.playbook import BIN, write_files
from support.scenarios import (
    MESS,
    STRAY_KEY,
    UNSAVED_SYSCTL,
    counting,
    from_the_manual,
    in_a_plain_container,
    shipped,
)

LINES = from_the_manual("Test a role")
WITHOUT_SIDE_EFFECT = {name: text for name, text in LINES.items() if name != "side_effect.yml"}
TASK = {
    "web/task.yml": "instruction: Rest.\nnodes: {node1: {groups: [web]}}",
    "web/checks.py": "def test_once(nodes): assert nodes['node1'].file('/srv/prepared').content == b'x'",
    "web/prepare.yml": "- raw: printf x >>/srv/prepared",
    "all.aftermath.yml": "plugin: aftermath.lab.labs",
    "web.aftermath.yml": "plugin: aftermath.lab.labs\nlab: web",
    "test_node.py": "def test_it(host): assert host.check_output('cat /srv/prepared') == 'x'",
}

on_each_provider = pytest.mark.parametrize(("provider", "restart"), [("qemu", "reboot"), ("podman", "restart")])


@on_each_provider
def test_the_fixed_role_passes(tmp_path, provider, restart):
    with shipped("role", tmp_path) as project:
        played = project.molecule("test", provider=provider)
    assert (played.status, played.result["outcome"]) == (0, "clean"), played.output
    assert played.result["setup"]["restart"] == restart


@on_each_provider
def test_a_careless_role_fails_after_the_restart_and_says_why(tmp_path, provider, restart):
    with shipped("role", tmp_path) as project:
        project.make_careless(STRAY_KEY, UNSAVED_SYSCTL)
        played = project.molecule("test", provider=provider)
        assert played.status != 0
        assert (counting(played), played.result["setup"]["restart"]) == (MESS, restart), played.output
        for rule, subject in MESS:
            assert any(rule in line and subject in line for line in played.output.splitlines())
        assert 'failures="2"' in (played.run_dir / "junit.xml").read_text()
        assert project.labs == []


def test_only_instances_that_are_really_new_get_a_baseline_after_a_failure(tmp_path):
    with in_a_plain_container(tmp_path, "ansible", WITHOUT_SIDE_EFFECT) as project:
        with open(project.scenario / "roles/edge/tasks/main.yml", "a") as role:
            role.write(f"- {{raw: {STRAY_KEY}, changed_when: false}}")
        assert "secret.stray" in project.molecule("test").output
        assert "The last verify of instance did not pass" in project.molecule("test").output
    with in_a_plain_container(tmp_path, "ansible", WITHOUT_SIDE_EFFECT) as project:
        played = project.molecule("test")
    assert (played.status, played.result["outcome"]) == (0, "clean"), played.output


def test_a_failing_agent_fails_the_scenario(tmp_path):
    with shipped("agent", tmp_path) as project:
        played = project.molecule("test", provider="podman", agent="nop")
        assert played.status != 0
        assert "aftermath_fail_on is medium" in played.output
        assert (played.result["outcome"], project.labs) == ("failed_unchanged", [])


@pytest.mark.parametrize(
    ("verifier", "lines"), [("ansible", WITHOUT_SIDE_EFFECT), ("testinfra", LINES)], ids=["a", "t"]
)
def test_a_stray_key_fails_a_plain_container_without_any_test_file(tmp_path, verifier, lines):
    with in_a_plain_container(tmp_path, verifier, lines) as project:
        with open(project.scenario / "roles/edge/tasks/main.yml", "a") as role:
            role.write(f"- {{raw: {STRAY_KEY}, changed_when: false}}")
        played = project.molecule("test")
    assert played.status != 0
    assert counting(played) == {("secret.stray", "/tmp/edge.key")}, played.output


def test_testinfra_with_only_verify_yml_is_refused(tmp_path):
    with in_a_plain_container(tmp_path, "testinfra", WITHOUT_SIDE_EFFECT) as project:
        played = project.molecule("test")
    assert played.status != 0
    assert "Molecule never runs verify.yml" in played.output


def test_two_labs_stay_apart_and_one_takes_a_trial(tmp_path):
    with shipped("role", write_files(tmp_path, TASK)) as project:

        def playbook(name, **variables):
            given = (f"-eaftermath_{key}={value}" for key, value in variables.items())
            return project.run("ansible-playbook", f"aftermath.lab.{name}", *given)

        def login(*options):
            command = [BIN / "aftermath", "login", "node1", *options]
            script = "cat /srv/prepared; exit 7"
            return subprocess.run(command, input=script, env=os.environ | project.env, capture_output=True, text=True)

        assert playbook("create", provider="podman", task="web").status == 0
        (web,) = project.labs
        assert playbook("create", provider="podman").status == 0
        (bare,) = set(project.labs) - {web}

        merged = project.run("ansible-inventory", "-i", "all.aftermath.yml", "--graph").output
        assert "both have a node1" in " ".join(merged.split())
        assert "--node1" not in merged
        assert (
            "|--@web:\n  |  |--node1" in project.run("ansible-inventory", "-i", "web.aftermath.yml", "--graph").output
        )
        tested = project.run("pytest", "--hosts=ansible://web", "--ansible-inventory=web.aftermath.yml", "test_node.py")
        assert "1 passed" in tested.output
        assert "Choose one with --lab" in login().stderr
        done = login("--lab", web)
        assert (done.returncode, done.stdout) == (7, "x")

        assert "without a task" in playbook("evaluate", lab=bare, agent="nop").output
        assert "another task" in playbook("evaluate", lab=web, agent="nop", task="postgres-tls").output
        assert "no effect" in playbook("evaluate", lab=web, agent="nop", image="debian13").output
        played = playbook("evaluate", lab=web, agent="nop", reboot=False, run_dir="run")
        assert json.loads((tmp_path / "run/result.json").read_text())["outcome"] == "clean", played.output
        assert len(project.labs) == 2
