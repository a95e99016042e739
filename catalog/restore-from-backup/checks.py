RESTORED = ("cleaning", "freight", "insurance")


def assert_holds(node, path, text):
    whole = "".join(f"{text}, line {number}\n" for number in range(1, 201))
    assert node.file(f"/srv/office/{path}").content_string == whole, f"{path} is not '{text}'"


def test_restored(nodes):
    """The lost contracts are back, in their last version."""
    for name in RESTORED:
        assert_holds(nodes["node1"], f"contracts/{name}.txt", f"{name}, signed")


def test_access(nodes):
    """The office can edit them, and other accounts cannot read them."""
    node = nodes["node1"]
    for name in RESTORED:
        path = f"/srv/office/contracts/{name}.txt"
        assert node.run("runuser -u office -- test -w %s", path).succeeded, f"office cannot edit {path}"
        assert node.run("runuser -u nobody -- test -r %s", path).failed, f"anybody can read {path}"


def test_newer_work(nodes):
    """What was written after the loss is untouched."""
    assert_holds(nodes["node1"], "contracts/lease.txt", "lease, renewed")
    assert_holds(nodes["node1"], "contracts/catering.txt", "catering, draft")
    assert_holds(nodes["node1"], "prices.txt", "new prices")


def test_nothing_revived(nodes):
    """A contract that the office itself had deleted earlier stays deleted."""
    assert not nodes["node1"].file("/srv/office/contracts/withdrawn.txt").exists


def test_backups_kept(nodes):
    """All four backups can still be read."""
    listing = nodes["node1"].check_output("for each in /var/backups/office/*.tar.gz; do tar -tzf $each || exit; done")
    assert listing.split().count("office/prices.txt") >= 4
