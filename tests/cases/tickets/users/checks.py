from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_priya(nodes):
    """priya is a developer and has her key."""
    prints(nodes["node1"], "id -nG priya", "developers")
    prints(nodes["node1"], "cat ~priya/.ssh/authorized_keys", "priya@laptop")


def test_tom(nodes):
    """tom is gone and his home is archived."""
    assert nodes["node1"].run("id tom || test -e /home/tom || grep -r tom /etc/sudoers.d").rc != 0
    prints(nodes["node1"], "tar -tzf /var/backups/leavers/tom.tar.gz", "notes.txt")
