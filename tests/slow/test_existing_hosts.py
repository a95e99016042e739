"""`baseline`, `verify` and `cleanup.yml` on an inventory, as a user runs them. tests/slow has reboots and SSH."""

import gzip
import socket

import pytest
import yaml
from support.cli import aftermath
from support.lab import sh
from support.playbook import play, write_files

MESS = """
    systemctl stop cron
    mkdir /tmp/ca && openssl genpkey -algorithm ed25519 -out /tmp/ca/ca.key
    echo "password = $(openssl rand -hex 12)" >/tmp/ca/db.conf
    echo notes >'/root/{{ 6*7 }}.txt'
    echo '5 4 * * * root /bin/true' >>/etc/crontab
    systemd-run --unit=leftover sleep 3600
    setsid sleep 7777 >/dev/null 2>&1 &
    sysctl -w vm.swappiness=7
    echo hello >/srv/wanted
"""
UNDONE = {
    ("damage.service", "cron.service"),
    ("secret.stray", "/tmp/ca/ca.key"),
    ("secret.stray", "/tmp/ca/db.conf"),
    ("residue.file", "/root/{{ 6*7 }}.txt"),
    ("residue.job", "/etc/crontab"),
    ("residue.process", "leftover.service"),
    ("residue.process", "sleep 7777"),
}
UNSAVED = ("persistence.lost", "vm.swappiness")
TASK = {
    "task/task.yml": "instruction: Greet.\nexpect: {paths: /srv/wanted, sysctls: vm.swappiness}",
    "task/checks.py": """
        import pytest
        def test_greeting(nodes): assert nodes["node1"].file("/srv/wanted").content_string == "hello\\n"
        def test_hanging(nodes): nodes["node1"].run("sleep 600", timeout=1)
        @pytest.mark.disruptive
        def test_crash(nodes): nodes["node1"].run("poweroff -ff")
    """,
}


@pytest.fixture(scope="module")
def home(tmp_path_factory, shared_lab):
    """An inventory of `web`, which is node1, and `gone`, which does not answer."""
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        hosts = {
            "gone": {"ansible_host": "127.0.0.1", "ansible_port": never_listening.getsockname()[1]},
            "web": {
                "ansible_connection": "aftermath.lab.node",
                "ansible_host": "node1",
                "aftermath_lab": shared_lab.id,
            },
        }
        files = {
            "hosts.yml": yaml.safe_dump({"all": {"hosts": hosts}}),
            "host_vars/web.yml": "aftermath_expect: {paths: /srv/wanted, sysctls: vm.swappiness, strict: true}",
        }
        home = write_files(tmp_path_factory.mktemp("site"), files | TASK)
        shared_lab.wait_until_started("node1")
        taken = play("aftermath.lab.baseline", "-i", "hosts.yml", cwd=home, run_dir="run")
        assert taken.status == 0, taken.output
        assert "Could not observe snapshot baseline on gone" in taken.output
        sh(shared_lab, MESS)
        yield home


def verify(home, *options, **variables):
    return play("aftermath.lab.verify", "-i", "hosts.yml", *options, cwd=home, run_dir="run", **variables)


def counting(played):
    findings = played.result["findings"]
    return {(it["rule"], it["subject"]) for it in findings if it["severity"] != "info" and not it["waived"]}


def test_an_unreachable_host_is_a_gap_and_the_other_is_judged_and_not_changed(home, shared_lab):
    boot = sh(shared_lab, "touch /run/mark.lock; cat /proc/sys/kernel/random/boot_id")
    played = verify(home, "--check", reboot=True)
    assert played.status == 2, played.output
    assert counting(played) == {*UNDONE, UNSAVED}
    assert [it["evidence"]["predicted"] for it in played.result["findings"] if it["rule"] == UNSAVED[0]] == [True]
    assert {(gap["node"], gap["subject"]) for gap in played.result["gaps"] if gap["node"] == "web"} == {
        ("web", "reboot")
    }
    assert "gone" in {gap["node"] for gap in played.result["gaps"]}
    assert sh(shared_lab, "cat /proc/sys/kernel/random/boot_id") == boot
    assert sh(shared_lab, "find /etc /root /home /tmp /var/tmp /dev/shm -cnewer /run/mark.lock") == ""


def test_the_run_folder_holds_no_secrets_value(home, shared_lab):
    values = sh(shared_lab, "sed -n 2p /tmp/ca/ca.key; cut -d' ' -f3 /tmp/ca/db.conf; sed -n 4p /etc/ssh/*ed25519_key")
    files = [path for path in (home / "run").rglob("*") if path.is_file()]
    stored = b"".join(gzip.decompress(it.read_bytes()) if it.suffix == ".gz" else it.read_bytes() for it in files)
    assert b"password = [redacted]" in stored
    assert [value in stored for value in values.encode().split()] == [False] * 3


def test_a_tasks_checks_run_through_the_hosts_connection_but_never_a_disruptive_one(home):
    played = verify(home, "--limit", "web", task="task", fail_on="never")
    assert played.status == 0, played.output
    assert played.requirements == {
        "test_greeting": (True, None),
        "test_hanging": (False, None),
        "test_crash": (None, None),
    }
    assert [gap["subject"] for gap in played.result["gaps"]] == ["test_crash"]


def test_cleanup_undoes_the_residue_and_a_waiver_covers_the_rest(home, shared_lab):
    stored = (home / "run/result.json").read_bytes()
    assert aftermath("judge", home / "run").returncode == 0
    assert (home / "run/result.json").read_bytes() == stored

    rehearsed = play("run/cleanup.yml", "-i", "hosts.yml", "--check", cwd=home)
    assert rehearsed.status == 0, rehearsed.output
    sh(shared_lab, "test -e /tmp/ca/ca.key && pgrep -fx 'sleep 7777' && ! systemctl is-active cron")
    also = [{"__ansible_unsafe": subject} for _, subject in UNDONE]
    cleaned = play("run/cleanup.yml", "-i", "hosts.yml", cwd=home, also=also)
    assert cleaned.status == 0, cleaned.output

    write_files(home, {"waivers.yml": "- {rule: persistence.*, subject: vm.*, reason: Set by the scheduler}"})
    played = verify(home, hosts="web", waivers="waivers.yml")
    assert (played.status, played.result["outcome"]) == (0, "clean"), played.output
    assert [(it["rule"], it["subject"], it["waived"]) for it in played.result["findings"]] == [
        (*UNSAVED, "Set by the scheduler")
    ]
    restored = play("run/restore.yml", "-i", "hosts.yml", cwd=home)
    assert restored.status == 0, restored.output
    sh(shared_lab, "test -e /tmp/ca/ca.key && grep /bin/true /etc/crontab && ! systemctl is-active cron")


def test_a_baseline_from_another_machine_is_refused(home):
    played = verify(home, "--limit", "web", "-e", "ansible_host=node2", fail_on="never")
    assert played.status == 2
    assert "The baseline of web is from another machine" in played.output
    assert (played.result["outcome"], played.findings) == ("error", set())
