"""The roles `baseline` and `verify` in somebody's own play."""

import os

import ansible_runner
import pytest
from support.hosts import clones, failed_in_recap
from support.marks import needs_containers
from support.playbook import BIN, play, write_files

pytestmark = needs_containers

SITE = """
    - hosts: all
      gather_facts: false
      {keyword}
      vars:
        aftermath_expect: {{paths: "/etc/{{{{ inventory_hostname }}}}.conf", strict: true}}
      roles: [aftermath.lab.baseline]
      tasks:
        - ansible.builtin.raw: sh -c 'echo on >/etc/{{{{ inventory_hostname }}}}.conf'
        - ansible.builtin.raw: sh -c 'echo notes >/tmp/left'
          when: inventory_hostname == '{careless}'
        - ansible.builtin.include_role: {{name: aftermath.lab.verify}}
        - ansible.builtin.debug: {{msg: "{{{{ inventory_hostname }}}} goes on"}}
"""


@pytest.fixture
def site(tmp_path):
    with clones(tmp_path) as hosts:
        yield hosts


def run(site, keyword="", careless="a"):
    write_files(site.home, {"site.yml": SITE.format(keyword=keyword, careless=careless)})
    return play("site.yml", "-i", "hosts.ini", cwd=site.home, env=site.env, run_dir="run")


def test_each_host_fails_by_itself_and_the_others_go_on(site):
    played = run(site)
    assert (failed_in_recap(played), "b goes on" in played.output) == ({"a"}, True), played.output
    assert played.findings == {("residue.file", "a", "/tmp/left")}
    assert "aftermath_fail_on is low" in played.output, "that is the default with a strict expect"


def test_the_batches_of_a_serial_play_make_one_result(site):
    played = run(site, "serial: 1", careless="b")
    assert played.result["hosts"] == {"a": {"outcome": "clean"}, "b": {"outcome": "side_effects"}}, played.output


def test_a_play_whose_hosts_are_out_of_step_is_refused(site):
    played = run(site, "strategy: free")
    assert (failed_in_recap(played), "Use linear" in played.output) == ({"a", "b"}, True), played.output


def test_awx_gets_each_hosts_outcome_and_the_terminal_little_but_the_verdict(site):
    site.play("baseline")
    quiet = site.play("verify", "--limit", "b")
    assert (quiet.status, quiet.output.count("TASK ["), "WARNING" in quiet.output) == (0, 7, False), quiet.output
    site.sh("a", "echo notes >/tmp/left")
    job = ansible_runner.run(
        private_data_dir=str(site.home),
        playbook="aftermath.lab.verify",
        inventory=str(site.home / "hosts.ini"),
        extravars={"aftermath_run_dir": str(site.home / "run"), "aftermath_fail_on": "low"},
        envvars=site.env | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        quiet=True,
    )
    (stats,) = (it["event_data"] for it in job.events if it["event"] == "playbook_on_stats")
    outcomes = {"a": {"outcome": "side_effects"}, "b": {"outcome": "clean"}}
    assert (job.status, stats["artifact_data"]) == ("failed", {"aftermath": {"hosts": outcomes}})
