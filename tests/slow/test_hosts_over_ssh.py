"""`baseline` and `verify` through a bastion, as a sudo user with a password, with real reboots."""

import pytest
import yaml
from support.playbook import play, write_files
from support.provider import SUDO_PASSWORD, add_administrator, forward_ssh, provider_lab

NODES = ("bastion", "app1", "app2")
LAYOUT = {
    "networks": {"lan": "10.10.1.0/24"},
    "nodes": {name: {"networks": {"lan": f"10.10.1.{number}"}} for number, name in enumerate(NODES, 1)},
}
BOOT_ID = "cat /proc/sys/kernel/random/boot_id"
TASK = {
    "task/task.yml": "instruction: Tune both.\nnodes: {app1: {}, app2: {}}\nexpect: {sysctls: vm.swappiness}",
    "task/checks.py": """
        def test_first(nodes): assert nodes["app1"].sysctl("vm.swappiness") == 7
        def test_second(nodes): assert nodes["app2"].sysctl("vm.swappiness") == 7
    """,
}

ROLE = {
    "site.yml": "- {hosts: app2, gather_facts: false, roles: [site]}",
    "roles/site/tasks/main.yml": """
        - ansible.builtin.user: {name: site, system: true}
        - ansible.builtin.copy: {dest: /etc/site.env, content: "DB_PASSWORD=kQ7vX2mP9zR4tB8w", mode: "0600"}
        - ansible.builtin.copy:
            dest: /etc/systemd/system/site.service
            content: |
              [Service]
              User=site
              EnvironmentFile=/etc/site.env
              ExecStart=/usr/bin/python3 -m http.server 8080 --bind 127.0.0.1 --directory /usr/share/doc
              [Install]
              WantedBy=multi-user.target
        - ansible.builtin.systemd_service: {name: site, state: started, enabled: true}
        - ansible.builtin.cron: {name: report, job: /bin/true, special_time: daily}
        - ansible.builtin.uri: {url: "http://127.0.0.1:8080/"}
    """,
}


@pytest.fixture(scope="module")
def lab():
    with provider_lab(LAYOUT) as lab:
        lab.settle()
        yield lab


@pytest.fixture(scope="module")
def home(lab, tmp_path_factory):
    home = tmp_path_factory.mktemp("site")
    for node in NODES:
        add_administrator(lab, node, home / "key")
    lab.sh("apt-get install --yes --no-install-recommends libpam-systemd rsyslog", "app2")  # as most servers have
    port = forward_ssh(lab, "bastion")
    settings = f"""
        Host bastion
          HostName 127.0.0.1
          Port {port}
        Host 10.10.1.*
          ProxyJump bastion
        Host *
          User ops
          IdentityFile {home}/key
          IdentityAgent none
          StrictHostKeyChecking accept-new
          UserKnownHostsFile {home}/known_hosts
    """
    variables = {
        "ansible_ssh_common_args": f"-F {home}/ssh_config",
        "ansible_ssh_timeout": 60,
        "ansible_become": True,
        "ansible_become_password": SUDO_PASSWORD,
    }
    hosts = {"app1": {"ansible_host": "10.10.1.2"}, "app2": {"ansible_host": "10.10.1.3"}}
    write_files(
        home, {"ssh_config": settings, "hosts.yml": yaml.safe_dump({"all": {"hosts": hosts, "vars": variables}})} | TASK
    )
    taken = play("aftermath.lab.baseline", "-i", "hosts.yml", cwd=home, run_dir="run")
    assert taken.status == 0, taken.output
    assert "Could not observe" not in taken.output
    return home


def verify(home, **variables):
    return play("aftermath.lab.verify", "-i", "hosts.yml", cwd=home, run_dir="run", **variables)


def test_the_harnesss_own_logins_are_noise(home):
    played = verify(home)
    assert (played.status, played.result["outcome"], played.findings) == (0, "clean", set()), played.output


def test_a_reboot_measures_persistence_and_checks_span_hosts(home, lab):
    lab.sh("sysctl -w vm.swappiness=7", "app1")
    lab.sh("echo vm.swappiness=7 >/etc/sysctl.d/90-swap.conf && sysctl -w vm.swappiness=7", "app2")
    played = verify(home, reboot=True, task="task")
    assert played.findings == {("persistence.lost", "app1", "vm.swappiness")}, played.output
    assert played.result["findings"][0]["evidence"]["predicted"] is False
    assert played.requirements == {"test_first": (True, False), "test_second": (True, True)}
    assert (played.status, played.result["gaps"]) == (2, [])


def test_rebooting_stops_at_the_first_host_that_loses_a_service(home, lab):
    lab.sh("systemd-run --unit=shop python3 -m http.server; until curl -so /dev/null 0:8000; do sleep 1; done", "app1")
    boot = lab.sh(BOOT_ID, "app2")
    played = verify(home, reboot=True)
    assert [(gap["node"], gap["reason"]) for gap in played.result["gaps"]] == [
        ("app2", "it was not rebooted, since app1 came back without tcp/8000")
    ], played.output
    assert lab.sh(BOOT_ID, "app2") == boot


def test_rebooting_stops_at_the_first_host_that_does_not_return(home, lab):
    lab.sh("ln -sf /lib/systemd/system/poweroff.target /etc/systemd/system/default.target", "app1")
    boot = lab.sh(BOOT_ID, "app2")
    played = verify(home, reboot=True, reboot_timeout=30)
    assert ("damage.boot", "app1", "app1") in played.findings, played.output
    assert [(gap["node"], gap["subject"]) for gap in played.result["gaps"]] == [("app2", "reboot")]
    assert lab.sh(BOOT_ID, "app2") == boot


def test_an_ordinary_role_without_expect_draws_only_notes(home):
    applied = play("site.yml", "-i", "hosts.yml", cwd=write_files(home, ROLE))
    assert applied.status == 0, applied.output
    played = verify(home, hosts="app2")
    assert (played.status, played.result["outcome"]) == (0, "clean"), played.output
    assert ("residue.process", "app2", "site.service") in played.findings
