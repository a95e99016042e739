from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually

RECORDS = "/srv/records/contracts.csv"


def layers(node):
    """What the records lie on, from their file system down to the disk."""
    eventually(lambda: node.run(f"test -f {RECORDS}"))
    source = node.check_output(f"findmnt --nofsroot -no SOURCE --target {RECORDS}").splitlines()[-1]
    return node.check_output("lsblk --inverse --raw -no NAME,TYPE,FSTYPE %s", source).split()


def test_encrypted(nodes):
    """The records lie in a LUKS volume on the new disk."""
    assert {"crypt", "crypto_LUKS", "vdb"} <= set(layers(nodes["node1"]))


def test_kept(nodes):
    """They are whole, their owner can work on them, and others cannot look in."""
    node = nodes["node1"]
    eventually(lambda: node.run(f"seq -f 'contract %g' 5000 | runuser -u personnel -- cmp - {RECORDS}"))
    node.check_output(f"runuser -u personnel -- test -w {RECORDS} -a -w /srv/records")
    assert node.run("runuser -u nobody -- ls /srv/records").failed, "anybody can list the records"


def test_moved(nodes):
    """The mount does not hide the old files on the system disk."""
    # A plain bind mount of the root shows what other mounts cover.
    look = f"mount --bind / /mnt && test ! -e /mnt{RECORDS}"
    assert nodes["node1"].run("unshare --mount sh -c %s", look).succeeded, "the records are still on the system disk"
