"""The agent's scenario in molecule/, and the manual's lines in somebody's own. tests/slow has the role's."""

import json
import os

import pexpect
import pytest
from support.marks import needs_containers
from support.playbook import BIN, write_files
from support.scenarios import STRAY_KEY, counting, from_the_manual, in_a_plain_container, shipped

pytestmark = needs_containers

USES_THE_FIXTURE = """
    def test_it(host, aftermath):
        assert "/etc/edge.conf" in [change.subject for change in aftermath.on(host).changes]
"""


def test_the_manuals_lines_check_a_plain_container_under_testinfra(tmp_path):
    lines = from_the_manual("Test a role")
    assert sum(len(text.splitlines()) for text in lines.values()) <= 10
    with in_a_plain_container(tmp_path, "testinfra", lines | {"tests/test_it.py": USES_THE_FIXTURE}) as project:
        played = project.molecule("test", "--destroy=never")
        assert (played.status, played.result["outcome"]) == (0, "clean"), played.output
        assert "1 passed" in played.output
        assert played.output.count("nothing was rebooted, and persistence is predicted") == 1
        assert (played.result["setup"]["machines"], played.result["setup"]["restart"]) == ("container", None)

        project.make_careless(STRAY_KEY)
        assert project.molecule("converge").status == 0
        played = project.molecule("verify")
        assert played.status != 0
        assert counting(played) == {("secret.stray", "/tmp/edge.key")}, played.output


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    """The agent's scenario, with its lab still up."""
    with shipped("agent", tmp_path_factory.mktemp("agent")) as project:
        yield project, project.molecule("test", "--destroy=never", provider="podman")


def test_the_agent_works_once_in_the_lab_from_create(tried):
    project, played = tried
    assert (played.status, played.result["outcome"]) == (0, "clean"), played.output
    assert "2 passed" in played.output
    again = project.molecule("converge")
    assert again.status != 0
    assert "has had its trial" in again.output
    assert (len(project.labs), len(list(project.scenario.glob("runs/*")))) == (1, 1)


def test_login_gives_a_terminal(tried):
    project, _ = tried
    options = {"cwd": project.home, "env": os.environ | project.env, "dimensions": (33, 101), "timeout": 120}
    with pexpect.spawn(str(BIN / "molecule"), ["login"], **options) as terminal:
        terminal.expect("root@node1")
        terminal.sendline("sh -c 'stty size; exec sleep 600'")
        terminal.expect("33 101")
        terminal.sendintr()
        terminal.expect("root@node1")
        terminal.sendline("exit")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0


def test_the_inventory_plugin_lists_the_lab(tried):
    project, _ = tried
    write_files(project.home, {"aftermath.yml": "plugin: aftermath.lab.labs"})
    project.run("ansible-inventory", "-i", "aftermath.yml", "--list", "--output=listed.json")
    listed = json.loads((project.home / "listed.json").read_text())
    assert listed["aftermath_nodes"] == {"hosts": ["node1"]}
    assert "node1 | SUCCESS" in project.run("ansible", "-i", "aftermath.yml", "all", "-m", "ping").output


def test_the_reports_outlive_the_lab(tried):
    project, _ = tried
    played = project.molecule("destroy")
    assert (played.status, project.labs) == (0, []), played.output
    assert 'failures="0" errors="0"' in (played.run_dir / "junit.xml").read_text()
