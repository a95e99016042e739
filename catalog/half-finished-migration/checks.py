from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable


def test_documents(nodes):
    """The service hands out every document, whole."""
    for number in range(1, 7):
        reachable(nodes["reader"], f"http://node1:8300/{number}.txt", says=f"document {number}, line 400\n")


def test_moved(nodes):
    """The documents are in the new folder, and the old one is gone."""
    assert nodes["node1"].run("cd /srv/archive && ls 1.txt 2.txt 3.txt 4.txt 5.txt 6.txt").succeeded
    assert "old-archive" not in nodes["node1"].check_output("ls -A /srv").split()
