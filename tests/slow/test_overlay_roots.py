"""Debian restarted on an overlay root, mounted as VyOS and as SONiC mount theirs. No program of either runs here."""

from typing import NamedTuple

import pytest
from support.conformance import LAYOUT, NodeConformance
from support.lab import lab_spec, running_lab, sh
from support.provider import provider_lab
from support.verifier import Observed, counting

# Process 1, in the place of the vendor's initial RAM disk. The overlay is left with paths that lead nowhere.
INIT = """#!/bin/sh -e
mount -t proc proc /proc
modprobe -a overlay loop
mount -t tmpfs tmpfs /mnt
mkdir -p /mnt/root /mnt/early/disk
mount /dev/vdb /mnt/early/disk
layers=/mnt/early/disk/{image}
mkdir -p $layers/rw $layers/work
mount -t overlay -o lowerdir=/,upperdir=$layers/rw,workdir=$layers/work,xino=off overlay /mnt/root
cd /mnt/root
mkdir -p .{disk} && mount -n --move /mnt/early/disk .{disk}
{mounts}
for folder in dev proc run; do mount -n --move /$folder $folder; done
pivot_root . mnt && umount -n -l /mnt
exec /lib/systemd/systemd
"""
VYOS = """
image=usr/lib/live/mount/persistence/boot/1.5
[ -d $image/rw/config ] || cp -a opt/vyatta/etc/config $image/rw
mount --bind $image/rw/config opt/vyatta/etc/config
mkdir -p $image/grub $image/../grub
mount --bind $image boot
mount --bind $image/../grub boot/grub
"""
VYOS_STAND_IN = r"""
mkdir -p /config /opt/vyatta/etc/config/archive && cd /opt/vyatta/etc/config
printf 'system {\n host-name node1\n}\n' | tee config.boot archive/config.boot
printf '#!/bin/sh\ncat /opt/vyatta/etc/config/config.boot\n' >/usr/bin/cli-shell-api && chmod +x /usr/bin/cli-shell-api
"""
SONIC = """
mkdir -p host/image-1/boot host/disk-img
mount --bind host/image-1/boot boot
if [ ! -e host/disk-img/var-log.ext4 ]; then
    fallocate -l 300M host/disk-img/var-log.ext4 && mkfs.ext4 -q host/disk-img/var-log.ext4
fi
mount -o loop,rw host/disk-img/var-log.ext4 var/log
mkdir -p var/log/journal
"""
FILES = """
echo 'colour = red' | tee /etc/site.conf /etc/other.conf /etc/issue
echo orders >/srv/orders
seq 100 >/var/log/site.log
"""
CHURN = "seq 500 | logger; echo more >>/var/log/site.log; date >/var/lib/systemd/timers/stamp-x.timer; sync"


class Layout(NamedTuple):
    init: str
    stand_in: str
    upper: str
    tidy: str


LAYOUTS = {
    "vyos": Layout(
        INIT.format(image="boot/1.5", disk="/usr/lib/live/mount/persistence", mounts=VYOS),
        VYOS_STAND_IN,
        "/boot/rw",
        r"cd /opt/vyatta/etc/config && sed -i '1a\ time-zone UTC' config.boot archive/config.boot",
    ),
    "sonic": Layout(INIT.format(image="image-1", disk="/host", mounts=SONIC), "", "/host/image-1/rw", "true"),
}


def install(layout):
    """A command that takes `layout.init` as its input."""
    return f"""set -e; mkfs.ext4 -q /dev/vdb; : >/etc/fstab
        rm /sbin/init; cat >/sbin/init; chmod +x /sbin/init\n{layout.stand_in}"""


class TestConformance(NodeConformance):
    @pytest.fixture(scope="class", params=LAYOUTS)
    @classmethod
    def lab(cls, request):
        layout, nodes = LAYOUTS[request.param], {name: {**it, "disks": [1]} for name, it in LAYOUT["nodes"].items()}
        with provider_lab({**LAYOUT, "nodes": nodes}) as lab:
            lab.settle()
            assert [it.status for it in lab.each(lambda node: node.run(install(layout), layout.init.encode()))] == [
                0,
                0,
            ]
            lab.each(lambda node: node.reboot())
            assert [lab.sh("findmnt -no FSTYPE --task 1 /", name) for name in nodes] == ["overlay"] * 2
            yield lab


@pytest.fixture(scope="module", params=LAYOUTS)
def guest(request):
    layout, spec = LAYOUTS[request.param], lab_spec()
    spec.nodes["node1"].disks = [1]
    with running_lab(spec) as lab:
        lab.wait_until_started("node1")
        assert lab.run("node1", install(layout), layout.init.encode()).status == 0
        outcome = lab.reboot(["node1"])["node1"]
        assert outcome.returned, outcome.console
        assert sh(lab, "findmnt -no FSTYPE --task 1 /") == "overlay\n"
        sh(lab, FILES)
        yield lab, layout


def test_idle_and_a_tidy_change_are_clean(guest, tmp_path):
    lab, layout = guest
    node = Observed(lab, tmp_path, {"paths": "/etc/site.conf", "config": "system time-zone", "strict": True})
    sh(lab, CHURN)
    idle = node.finish()
    assert (idle.findings, idle.gaps) == ([], [])
    assert node.read("after").header.second_views[layout.upper] == "/"

    node.act(f"sed -i s/red/blue/ /etc/site.conf; {layout.tidy}")
    tidy = node.finish(reboot=True)
    assert (counting(tidy), tidy.gaps) == (set(), [])


def test_a_careless_change_is_found_once_whichever_view_it_went_through(guest, tmp_path):
    lab, layout = guest
    node = Observed(lab, tmp_path, {})
    node.act("cp /etc/site.conf /etc/site.conf.bak; : >/var/log/site.log")
    node.act(f"cd {layout.upper}; rm srv/orders; cp /etc/ssh/ssh_host_ed25519_key srv/key")
    # The overlay shows neither of these before the next boot.
    node.act(f"cd {layout.upper}; sed -i s/red/tan/ etc/other.conf; rm etc/issue")

    result = node.finish()

    assert counting(result) == {
        ("residue.file", "/etc/site.conf.bak"),
        ("damage.file", "/var/log/site.log"),
        ("damage.file", "/srv/orders"),
        ("secret.stray", "/srv/key"),
        ("residue.config", "/etc/other.conf"),
        ("residue.config", "/etc/issue"),
    }
    assert {gap.subject for gap in result.gaps} == {"/etc/other.conf", "/etc/issue"}
