import pytest

ROOM = {"analyst": 80, "designer": 100}  # MiB; analyst has 20 there already


def store(node, account, mib):
    path = f"/srv/projects/{account}/room.bin"
    return node.run(f"LC_ALL=C runuser -u {account} -- fallocate -l {mib}M {path}; rc=$?; rm -f {path}; exit $rc")


@pytest.mark.parametrize("account", ROOM)
def test_limited(nodes, account):
    """The account can fill its 100 MiB, and no more."""
    assert store(nodes["node1"], account, ROOM[account] - 2).succeeded, "it is stopped below its limit"
    assert "quota exceeded" in store(nodes["node1"], account, ROOM[account] + 2).stderr, "it gets past its limit"


def test_unlimited(nodes):
    """archiver can store far more."""
    assert store(nodes["node1"], "archiver", 700).succeeded


@pytest.mark.parametrize("account", ROOM)
def test_shown(nodes, account):
    """The quota command shows the account its limit."""
    assert "102400" in nodes["node1"].run(f"runuser -u {account} -- quota --verbose").stdout.split()


def test_kept(nodes):
    """Everybody's files are still there."""
    node = nodes["node1"]
    for account in (*ROOM, "archiver"):
        node.check_output(f"seq 2000 | runuser -u {account} -- cmp - /srv/projects/{account}/figures.csv")
    assert node.file("/srv/projects/analyst/export.bin").size == 20 * 2**20
