from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def test_grown(nodes):
    """The file system on /srv/data has at least 1.5 GiB."""
    size = prints(nodes["node1"], "findmnt --bytes -no TARGET,SIZE --mountpoint /srv/data", "/srv/data").split()[1]
    assert int(size) >= 1.5 * 2**30


def test_kept(nodes):
    """Its data is whole."""
    eventually(lambda: nodes["node1"].run("seq 20000 | cmp - /srv/data/ledger.csv"))
