from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def test_room(nodes):
    """An upload of 20 MiB fits on the scans' disk."""
    node = nodes["node1"]
    assert node.mount_point("/srv/scans").exists
    upload = "dd if=/dev/zero of=/srv/scans/upload bs=1M count=20; status=$?; rm -f /srv/scans/upload; exit $status"
    eventually(lambda: node.run(upload), seconds=5)


def test_scans_kept(nodes):
    """The scans are whole."""
    assert nodes["node1"].run("seq 50000 | cmp - /srv/scans/contract-2291.tif").succeeded


def test_previews(nodes):
    """The thumbnailer still runs."""
    prints(nodes["node1"], "systemctl is-active thumbnailer", "active", seconds=10)
