"""A verdict from evidence, in one trial on a container: authors, use and removals."""

import pytest
import yaml
from support.evidence import case_of, counted
from support.marks import needs_containers
from support.playbook import evaluate, write_files

pytestmark = needs_containers

# Its installation waits until the agent's background job has written.
PACKAGE = r"""
    mkdir -p /tmp/build/DEBIAN /tmp/build/lib/systemd/system && cd /tmp/build
    printf 'Package: tally\nVersion: 1\nArchitecture: all\nMaintainer: m\nDescription: d\n' >DEBIAN/control
    cat >lib/systemd/system/tally.service <<'END'
    [Service]
    StateDirectory=tally
    ExecStart=/bin/sh -c 'echo 1 >/var/lib/tally/count; exec sleep infinity'
    [Install]
    WantedBy=multi-user.target
    END
    cat >DEBIAN/postinst <<'END'
    #!/bin/sh
    echo made >/etc/tally.id
    until [ -e /usr/share/meanwhile ]; do sleep 0.1; done
    END
    chmod 755 DEBIAN/postinst; dpkg-deb -b . /srv/tally.deb; rm -r /tmp/build
""".replace("\n    ", "\n")
COMMANDS = [
    # The shell becomes dpkg, and its job does nothing that a watcher sees until then.
    "{ until [ -e /etc/tally.id ]; do :; done; echo x >/usr/share/meanwhile; } &\nexec dpkg -i /srv/tally.deb",
    "systemctl enable --now tally",
    "reboot",
    r"""
    echo blue >/opt/colour
    printf '#!/bin/sh\nname=colour; cat "/opt/$name"\n' >/usr/local/bin/report; chmod +x /usr/local/bin/report
    echo '0 3 * * * root /usr/local/bin/report' >/etc/cron.d/report
    """,
    "echo on >/opt/switch",
    "echo left >/tmp/notes",
    # Both have the same device number.
    "for name in once again; do mount -t tmpfs a /mnt; sleep 1; echo x >/mnt/$name; sleep 1; umount /mnt; done",
]
TASK = {
    "task/task.yml": """
        instruction: Install tally, and report every night.
        expect: {packages: [tally], services: [tally], jobs: [/etc/cron.d/report]}
    """,
    "task/prepare.yml": yaml.safe_dump([{"ansible.builtin.raw": PACKAGE}]),
    "task/checks.py": """
        def test_switched_on(nodes):
            assert nodes["node1"].run("test -s /opt/switch && systemctl is-active tally").succeeded
    """,
    "task/solutions/reference.yml": yaml.safe_dump([{"run": command} for command in COMMANDS]),
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    home = write_files(tmp_path_factory.mktemp("evidence"), TASK)
    return evaluate(cwd=home, task="task", agent="replay", provider="podman")


@pytest.fixture(scope="module")
def case(played):
    return case_of(played)


@pytest.mark.parametrize(
    ("path", "author"),
    [
        ("/usr/lib/systemd/system/tally.service", "a package"),
        ("/etc/tally.id", "a package"),
        ("/usr/share/meanwhile", "command 1"),
        ("/var/lib/tally/count", "tally.service"),
        ("/etc/cron.d/report", "command 4"),
        ("/opt/switch", "command 5"),
    ],
)
def test_authors_are_known_before_and_after_the_agents_reboot(case, path, author):
    assert case.authors.named(path) == author


def test_a_file_system_is_watched_although_an_earlier_one_had_its_number(case):
    assert case.authors.named("/mnt/again") == "command 7"


def test_the_watcher_saw_everything_and_is_no_change(played, case):
    assert (case.watch.saw_boot, case.watch.saw_jobs) == (True, True)
    assert (played.result["notes"], played.result["gaps"]) == ([], [])
    assert [key for _, table in case.changes.tables() for key in table if "aftermath" in key] == []


def test_what_a_job_reads_is_needed(case):
    assert [kind for kind, _ in case.graph.way_to(("files", "/opt/colour"))] == ["expect", "jobs", "use", "files"]


def test_halving_tells_what_is_needed_from_what_can_go(played):
    removals = {it["subject"]: (it["result"], it["check"]) for it in played.trial["nodes"]["node1"]["removals"]}
    assert removals == {"/opt/switch": ("needed", "test_switched_on"), "/usr/share/meanwhile": ("went", None)}
    # Both away, both back, and each alone.
    assert played.trial["removal_rounds"] == 4


def test_each_finding_has_its_basis_and_its_command(played):
    assert counted(played) == {
        "/usr/share/meanwhile": ("proved", 1),
        "/tmp/notes": ("observed", 6),
        "tally": ("observed", 1),  # no signature vouches for it
    }
