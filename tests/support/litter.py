"""A mess that takes every kind of step, and a user's way from `verify` through `cleanup.yml` to `restore.yml`."""

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.quarantine import QUARANTINE, batch_of
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.script import (
    outcomes,
    put_back_script,
    set_aside_script,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.cleanup.steps import Steps
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from support.lab import sh
from support.playbook import play, write_files
from support.verifier import Observed, counting

# Two packages in a repository on the node. The tool needs the library, and has a configuration file.
PREPARE = r"""
    mkdir -p /srv/repo /srv/build && cd /srv/build
    mkdir -p spare-lib/DEBIAN spare-tool/DEBIAN spare-tool/etc
    echo 'level = 1' >spare-tool/etc/spare-tool.conf; echo /etc/spare-tool.conf >spare-tool/DEBIAN/conffiles
    echo 'Pre-Depends: spare-lib' >spare-tool/DEBIAN/control
    for name in spare-lib spare-tool; do
        printf 'Package: %s\nVersion: 1:1.0\nArchitecture: all\nMaintainer: m\nDescription: d\n' $name \
            >>$name/DEBIAN/control
        dpkg-deb -b $name ../repo/$name.deb
        { cat $name/DEBIAN/control; echo "Filename: $name.deb"; echo "Size: $(wc -c <../repo/$name.deb)"
          echo "SHA256: $(sha256sum <../repo/$name.deb | cut -c-64)"; echo; } >>../repo/Packages
    done
    rm -f /etc/apt/sources.list.d/*; echo 'deb [trusted=yes] copy:/srv/repo ./' >/etc/apt/sources.list
    apt-get -qq update
    printf 'port = 80 \\n 100%%\n' >/etc/site.conf
    mkdir -m 2750 /tmp/shared; chown daemon:adm /tmp/shared
    useradd reader
    # Its stored text is masked, so only the added line can be taken back.
    printf 'password = Tq4-xw9-Lmz\r\nname = 100%% \\n\n' >/etc/keyed.conf
    chmod 640 /etc/keyed.conf; chgrp adm /etc/keyed.conf
"""
MESS = r"""
    apt-get -qq install spare-tool
    systemctl disable --now cron
    mkdir /tmp/ca && openssl genpkey -algorithm ed25519 -out /tmp/ca/ca.key && echo 01 >/tmp/ca/ca.srl
    echo one >"$(printf '/tmp/-{{ 6*7 }} $(touch pwned) `id` \047"\\n\351*\nx')"
    echo two >/tmp/shared/notes; chown daemon:adm /tmp/shared/notes; chmod 640 /tmp/shared/notes
    python3 -c 'import os; os.setxattr("/tmp/shared/notes", "user.mark", b"kept")'
    touch -d 2001-02-03 /tmp/shared/notes
    ln -s /etc/passwd /dev/shm/link; echo three >/run/scratch; echo four >/tmp/moving
    cp /etc/issue /etc/issue.bak
    echo mine >/root/thesis.txt
    echo 'debug = yes' >>/etc/site.conf
    sed -i '/^name/i colour = red' /etc/keyed.conf
    gpasswd -a reader backup
    echo '5 4 * * * root /bin/true' >>/etc/crontab
    printf '[Service]\nExecStart=/bin/sleep 8888\n[Install]\nWantedBy=multi-user.target\n' \
        >/etc/systemd/system/idler.service
    systemctl enable --now idler.service
    systemd-run --unit=passing sleep 3600
    setsid sleep 7777 >/dev/null 2>&1 &
    groupadd crew; useradd -m -G users,adm -c 'A Guest' -e 2099-01-01 guest; echo guest:Zq8-vmx3-Lw | chpasswd
"""
ALSO = [
    *("spare-tool", "cron.service", "/run/scratch", "/etc/site.conf", "/etc/crontab", "idler.service"),
    *("passing.service", "sleep 7777", "guest", "crew", "/etc/keyed.conf", "reader"),
]
STATE = r"""
    find /tmp/ca /tmp/-* /tmp/shared/* /dev/shm/link /run/scratch /etc/issue.bak /etc/site.conf /etc/crontab \
        /etc/keyed.conf /home/guest /etc/systemd/system/idler.service /etc/systemd/system/*/idler.service \
        -printf '%p %y %m %U %G %T@ %l\n' -type f -exec cksum {} \; | sort | cat -v
    stat -c '%a %U %G' /tmp/shared
    python3 -c 'import os; print(os.getxattr("/tmp/shared/notes", "user.mark"))'
    dpkg-query -W -f '${Package} ${Status} ${Version}\n' 'spare-*'; apt-mark showauto spare-lib spare-tool
    systemctl is-active cron idler; systemctl is-enabled cron idler
    cd /etc; sort passwd shadow group gshadow subuid subgid
"""


def clean_up_and_restore(lab, home):
    def run(playbook, *options, **variables):
        return play(f"run/{playbook}.yml", "-i", "hosts.yml", *options, cwd=home, **variables)

    def script(text):
        done = lab.run("node1", "sh -s", text, timeout=600)
        print(done.stdout.decode(), done.stderr.decode())
        return done.status, {it.word for it in outcomes(done.stdout)}

    def assert_all_is_back():
        differences = set(sh(lab, f"test ! -e {QUARANTINE} && {{ {STATE} }}").splitlines()) ^ set(messy.splitlines())
        assert not differences, differences

    def verdict():
        node.snapshot("after")
        return counting(judge_and_store(node.run))

    hosts = {"node1": {"ansible_connection": "aftermath.lab.node", "aftermath_lab": lab.id}}
    write_files(home, {"hosts.yml": yaml.safe_dump({"all": {"hosts": hosts}})})
    lab.wait_until_started("node1")
    sh(lab, f"set -e; {PREPARE}")
    keyed = lab.run("node1", "cat /etc/keyed.conf").stdout
    node = Observed(lab, home / "run", {})
    sh(lab, f"set -e; {MESS}")
    found = verdict()
    assert {subject for _, subject in found} >= {*ALSO, "/root/thesis.txt", "/tmp/ca/ca.key"}, found
    messy = sh(lab, STATE)
    baseline = node.read("baseline")
    findings = [it for it in Result.read(node.run.result_file).findings if it.subject != "/root/thesis.txt"]
    steps = Steps(baseline, node.read("after")).undoing(findings)
    assert {(it.kind, it.subject) for it in steps} >= {("lines", "/etc/keyed.conf"), ("member", "reader")}

    rehearsed = run("cleanup", "--check", "--diff", also=ALSO)
    assert rehearsed.status == 0, rehearsed.output
    assert "-debug = yes" in rehearsed.output
    assert "Remove the packages spare-lib, spare-tool" in rehearsed.output
    assert sh(lab, f"test ! -e {QUARANTINE} && pgrep -fx 'sleep 7777' >/dev/null && {{ {STATE} }}") == messy

    sh(lab, "echo FOUR >/tmp/moving")
    unasked = run("cleanup")
    assert unasked.status == 2, unasked.output
    assert "Set aside /tmp/moving (it has changed since the verdict)" in unasked.output
    assert sh(lab, "ls -d /tmp/ca /tmp/-* /tmp/shared/* /dev/shm/link /etc/issue.bak 2>/dev/null; :") == ""
    sh(lab, "rm /tmp/moving && id guest && dpkg -s spare-tool && systemctl is-active idler && test -e /run/scratch")

    cleaned = run("cleanup", also=ALSO)
    assert cleaned.status == 0, cleaned.output
    assert script(set_aside_script(steps, batch_of(baseline.header))) == (0, {"ok"})
    assert sh(lab, "cat /etc/site.conf") == "port = 80 \\n 100%\n"
    assert lab.run("node1", "cat /etc/keyed.conf").stdout == keyed.replace(b"\nname", b"\n\nname")
    assert sh(lab, "stat -c '%a %G' /etc/keyed.conf; id -Gn reader") == "640 adm\nreader\n"
    assert sh(lab, f"stat -c '%a %U' {QUARANTINE}; su reader -c 'cat {QUARANTINE}/*/manifest' || :") == "700 root\n"
    assert sh(lab, f"find {QUARANTINE} -name ca.key | wc -l; find / -xdev -name pwned") == "1\n"
    # A package is not purged, so its configuration is left.
    found = verdict()
    assert found == {("residue.file", "/root/thesis.txt"), ("residue.package", "spare-tool")}, found

    # Neither the repository nor the folders in /tmp and /run are needed to put things back.
    sh(lab, "rm -r /srv/repo /tmp/shared; apt-get clean")
    assert lab.reboot(["node1"])["node1"].returned
    lab.wait_until_started("node1")
    sh(lab, "echo newer >/etc/issue.bak")
    partly = run("restore")
    assert partly.status == 2, partly.output
    assert "Undo: Set aside /etc/issue.bak (something else is there now" in partly.output
    assert sh(lab, "cat /etc/issue.bak; rm /etc/issue.bak") == "newer\n"
    restored = run("restore")
    assert restored.status == 0, restored.output
    assert_all_is_back()

    # What was put back has new ctimes. The package stays this time, since its repository is gone.
    assert script(set_aside_script([it for it in steps if it.kind == "file"], "again")) == (1, {"ok", "refused"})
    assert script(set_aside_script(steps, "again", "force")) == (1, {"changed", "ok", "refused"})
    sh(lab, "test ! -e /tmp/ca && ! id guest && ! getent group crew && dpkg -s spare-lib")
    assert script(put_back_script("again")) == (0, {"changed"})
    assert_all_is_back()
