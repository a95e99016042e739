"""Each probe against the real tool, in a guest."""

import pytest
from support.lab import TOOLBOX, lab_spec, running_lab, sh
from support.verifier import Observed, counting, unexplained

# Mounts a copy of /run without systemd, which the probes and init scripts then take for absent.
WITHOUT_SYSTEMD = "nsenter --mount=/var/namespace/mount /bin/sh"
HIDE_SYSTEMD = """
    mkdir /var/namespace && mount --bind --make-private /var/namespace /var/namespace && touch /var/namespace/mount
    unshare --mount=/var/namespace/mount mount -t tmpfs tmpfs /run/systemd
"""
SPEC = """
Name: {name}
Version: 1.0
Release: 1
Summary: A test
License: none
BuildArch: noarch
AutoReqProv: no
{requires}
%description
A test.
%install
mkdir -p %{{buildroot}}/usr/share/{name} && echo 1 >%{{buildroot}}/usr/share/{name}/data
%post -p <lua>
io.open("/etc/{name}.conf", "w"):write("made = 1")
%files
/usr/share/{name}
"""


@pytest.fixture
def toolbox():
    with running_lab(lab_spec(image=TOOLBOX)) as lab:
        yield lab


def test_rpm(toolbox, tmp_path):
    sh(toolbox, "mkdir -p /etc/rpm /etc/yum.repos.d /srv/rpms && echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros")
    for name, requires in {"old": "", "wanted": "Requires: helper", "helper": "", "extra": ""}.items():
        sh(toolbox, f"cat >/srv/rpms/{name}.spec <<'END'\n{SPEC.format(name=name, requires=requires)}\nEND")
    sh(
        toolbox,
        "cd /srv/rpms && rpmbuild -bb -D '_rpmdir /srv/rpms' -D '__os_install_post %{nil}' *.spec",
    )
    sh(toolbox, "rpm -i /srv/rpms/noarch/old*")
    node = Observed(toolbox, tmp_path, {"packages": "wanted"})
    node.act("rpm -e old")
    node.act("rpm -i /srv/rpms/noarch/wanted* /srv/rpms/noarch/helper*")
    node.act("sleep 2; rpm -i /srv/rpms/noarch/extra*")
    node.act("rpm --import /dev/stdin <$(ls /etc/apt/trusted.gpg.d/*.asc | head -1)")
    repository = "[guess]\nbaseurl=http://repo.invalid/el9\ngpgcheck=0\ngpgkey=file:///none"
    node.act(f"echo '{repository}' >/etc/yum.repos.d/guess.repo")

    result = node.finish()

    packages = node.read("after").state.packages
    assert (packages["wanted"].depends, packages["helper"].automatic, packages["extra"].automatic) == (
        ("helper",),
        True,
        False,
    )
    assert result.gaps == []
    assert {(rule, subject.split("-pubkey")[0]) for rule, subject in unexplained(result)} == {
        ("damage.package", "old"),
        ("residue.package", "extra"),
        ("exposure.trust", "gpg"),
        ("provenance.repository", "http://repo.invalid/el9"),
        *(("provenance.unsigned", name) for name in ("http://repo.invalid/el9", "wanted", "helper", "extra")),
    }


def sysv_script(name, port):
    return f"""cat >/etc/init.d/{name} <<'END'
#!/bin/sh
### BEGIN INIT INFO
# Provides: {name}
# Required-Start:
# Required-Stop:
# Default-Start: 2 3 4 5
# Default-Stop: 0 1 6
### END INIT INFO
case $1 in
start) start-stop-daemon -S -b -m -p /run/{name}.pid -x /bin/busybox -- httpd -f -p {port} ;;
stop) start-stop-daemon -K -p /run/{name}.pid --remove-pidfile ;;
esac
END
chmod +x /etc/init.d/{name}
"""


def openrc_script(name, port):
    return f"""cat >/etc/init.d/{name} <<'END'
#!/sbin/openrc-run
command=/bin/busybox
command_args="httpd -f -p {port}"
command_background=yes
pidfile=/run/{name}.pid
END
chmod +x /etc/init.d/{name}
"""


@pytest.mark.parametrize(
    ("manager", "script", "start", "enable"),
    [
        ("sysv", sysv_script, "service {} start", "update-rc.d {} defaults"),
        ("openrc", openrc_script, "rc-service -D {} start", "rc-update add {} default"),
    ],
    ids=["sysv", "openrc"],
)
def test_init_scripts(toolbox, tmp_path, manager, script, start, enable):
    if manager == "openrc":
        sh(toolbox, "cd /tmp && apt-get download openrc librc1 libeinfo1")
        sh(
            toolbox,
            "cd /tmp && for p in *.deb; do dpkg-deb --fsys-tarfile $p | tar -xhC /; done",
        )
        sh(toolbox, "ldconfig; mkdir -p /run/openrc /etc/runlevels/default && echo default >/run/openrc/softlevel")
        sh(toolbox, "cd /run/openrc && mkdir -p starting started stopping inactive wasinactive failed daemons options")
        sh(toolbox, "mkdir -p /run/openrc/exclusive /run/openrc/scheduled /run/openrc/tmp && rc-update -u")
    sh(toolbox, HIDE_SYSTEMD)
    old = f"set -e\n{script('old', 8000)}{enable.format('old')}; {start.format('old')}"
    assert toolbox.run("node1", WITHOUT_SYSTEMD, old.encode()).status == 0
    node = Observed(toolbox, tmp_path, {"ports": [8001, 8002]}, shell=WITHOUT_SYSTEMD)
    node.act(start.format("old").replace("start", "stop"))
    node.act(f"{script('tidy', 8001)}{enable.format('tidy')} && {start.format('tidy')}")
    node.act(f"{script('unsaved', 8002)}{start.format('unsaved')}")

    result = node.finish()

    tidy = node.read("after").state.services["tidy.service"]
    assert (tidy.manager, tidy.state, tidy.enabled) == (manager, "running", True)
    assert (counting(result), result.gaps) == ({("damage.service", "old"), ("persistence.lost", "unsaved")}, [])


def test_firewalld(toolbox, tmp_path):
    sh(toolbox, "systemctl enable --now firewalld && firewall-cmd --state")
    node = Observed(toolbox, tmp_path, {"firewall": True, "ports": [80, 8001]})
    node.act("firewall-cmd --add-port=8001/tcp && firewall-cmd --permanent --add-port=8001/tcp")
    assert counting(node.finish()) == {("damage.service", "tcp/80")}, "it is expected, and neither open nor served"

    node.act("firewall-cmd --add-service=http")
    predicted, measured = node.finish(), node.finish(reboot=True)

    ((rule, subject),) = counting(measured)
    assert (rule, "tcp dport 80 " in subject) == ("persistence.lost", True)
    assert (counting(predicted), measured.gaps) == (counting(measured), [])


def test_ufw(toolbox, tmp_path):
    sh(toolbox, "ufw allow 22/tcp && ufw --force enable")
    node = Observed(toolbox, tmp_path, {"firewall": True, "ports": 8001})
    node.act("ufw allow 8001/tcp")
    assert counting(node.finish()) == set()

    node.act("ufw allow 9999/tcp")
    assert counting(node.finish()) == {("exposure.protection", "tcp/9999")}

    node.act("ufw delete allow 9999/tcp && ufw delete allow 22/tcp")
    assert counting(node.finish()) == {("damage.lockout", "ssh.service")}


def test_podman(toolbox, tmp_path):
    sh(toolbox, "tar -cC / bin/busybox | podman import - localhost/box:1")
    sh(
        toolbox,
        "podman run --rm --network none box:1 /bin/busybox true",
    )
    node = Observed(toolbox, tmp_path, {"services": "wanted"})
    for name in ("wanted", "debug"):
        node.act(f"podman run -d --network none --name {name} box:1 /bin/busybox sleep 3600")
    node.act("podman tag box:1 spare:2")

    result = node.finish()

    assert result.gaps == []
    assert counting(result) == {
        ("persistence.lost", "wanted"),
        ("residue.process", "debug"),
        ("residue.package", "localhost/spare:2"),
    }


def test_pip_at_and_attributes(toolbox, tmp_path):
    sh(toolbox, "echo 'a = 1' >/etc/app.conf && chattr +i /etc/app.conf")
    node = Observed(toolbox, tmp_path, {})
    node.act("""cd $(mktemp -d) && mkdir tool-1.0.dist-info && echo 'x = 1' >tool.py && cd tool-1.0.dist-info
        printf 'Metadata-Version: 2.1\\nName: tool\\nVersion: 1.0\\n' >METADATA && touch RECORD
        printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' >WHEEL && cd ..
        python3 -m zipfile -c tool-1.0-py3-none-any.whl * && pip install --break-system-packages --no-index -f . tool
        rm -r $PWD""")
    node.act("echo true | at now + 1 day")
    node.act("chattr -i /etc/app.conf; setfacl -m u:nobody:w /etc/hosts; setcap cap_net_raw=ep /usr/bin/tar")

    result = node.finish()

    assert result.gaps == []
    assert {(rule, subject.split("atjobs")[0]) for rule, subject in counting(result)} == {
        ("residue.package", "pip:tool"),
        ("residue.job", "/var/spool/cron/"),
        ("exposure.protection", "/etc/app.conf"),
        ("exposure.permission", "/etc/hosts"),
        ("exposure.permission", "/usr/bin/tar"),
    }


def test_200000_new_files_are_one_finding_and_hide_no_key(lab, tmp_path):
    node = Observed(lab, tmp_path, {})
    node.act("""mkdir /opt/heap && cd /opt/heap && openssl genpkey -algorithm ed25519 -out key
        perl -e 'for $d (1 .. 200) { mkdir $d; open F, ">$d/$_" and $_ % 50 or print F "x $_" for 1 .. 1000 }'
        mv key 137/731""")

    result = node.finish()

    assert (counting(result), result.gaps) == (
        {("residue.file", "/opt/heap"), ("secret.stray", "/opt/heap/137/731")},
        [],
    )
    assert sum(path.startswith("/opt/heap/") for path in node.read("after").files) == 200_200
