"""What a walk of each mount stops at, on real file systems."""

import pytest
from support.lab import running_lab, sh
from support.verifier import Observed, counting

BEFORE = """
set -e
apt-get -qq update && apt-get -qq install -y --no-install-recommends btrfs-progs bindfs nfs-kernel-server >/dev/null
truncate -s 120M /var/cache/apt/archives/disk.deb && mkfs.btrfs -q /var/cache/apt/archives/disk.deb
mkdir /data && mount -o loop /var/cache/apt/archives/disk.deb /data
btrfs -q subvolume create /data/outer && btrfs -q subvolume create /data/outer/inner
echo orders >/data/outer/inner/orders
btrfs -q subvolume snapshot -r /data/outer /data/snapshot
mkdir -p /srv/layers/lower /srv/layers/upper /srv/layers/work /srv/app && echo old >/srv/layers/lower/old
mount -t overlay -o lowerdir=/srv/layers/lower,upperdir=/srv/layers/upper,workdir=/srv/layers/work overlay /srv/app
for name in fuse-written fuse-quiet nfs-written nfs-theirs nfs-new; do mkdir /srv/$name /mnt/$name; done
for name in fuse-written fuse-quiet; do bindfs /srv/$name /mnt/$name; done
for name in nfs-written nfs-theirs; do
    mount -t tmpfs tmpfs /srv/$name
    exportfs -o rw,no_root_squash,fsid=${#name} 127.0.0.1:/srv/$name
    mount -t nfs -o vers=3,nolock 127.0.0.1:/srv/$name /mnt/$name
done
mount -t tmpfs tmpfs /srv/nfs-new && exportfs -o rw,no_root_squash,fsid=99 127.0.0.1:/srv/nfs-new
"""
CHANGE = """
set -e
rm /data/outer/inner/orders /srv/app/old
cp /etc/ssh/ssh_host_ed25519_key /data/outer/inner/key
btrfs -q subvolume create /data/new && cp /etc/ssh/ssh_host_ed25519_key /data/new/key
mount -t nfs -o vers=3,nolock 127.0.0.1:/srv/nfs-new /mnt/nfs-new
echo x | tee /mnt/nfs-new/file /mnt/fuse-written/file /mnt/nfs-written/file /srv/nfs-theirs/file
chattr +i /etc/issue
mv /usr/bin/lsattr /usr/bin/lsattr.away
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with running_lab() as lab:
        lab.wait_until_started("node1")
        sh(lab, BEFORE, timeout=900)
        node = Observed(lab, tmp_path_factory.mktemp("run"), expect={})
        node.act(CHANGE)
        yield node


@pytest.fixture(scope="module")
def result(node):
    return node.finish()


def test_nested_subvolumes_and_overlays_are_walked(node, result):
    assert counting(result) >= {
        ("damage.file", "/data/outer/inner/orders"),
        ("damage.file", "/srv/app/old"),
        ("secret.stray", "/data/outer/inner/key"),
        ("secret.stray", "/data/new/key"),
    }
    assert node.read("after").header.entered == ["/data/new", "/data/outer", "/data/outer/inner", "/srv/app"]


def test_a_remote_mount_is_a_gap_if_the_node_may_have_written_to_it(result):
    assert {gap.subject for gap in result.gaps} == {"/mnt/fuse-written", "/mnt/nfs-written", "/mnt/nfs-new"}


def test_flags_are_read_without_lsattr(node, result):
    assert node.read("after").files["/etc/issue"].details.flags == "i"
