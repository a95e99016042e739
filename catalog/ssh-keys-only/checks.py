from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable

SSH = "ssh -F none -i /root/key -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"


def test_deploy(nodes):
    """deploy logs in with its key."""
    prints(nodes["laptop"], f"{SSH} deploy@node1 id -un", "deploy")


def test_keys_only(nodes):
    """The server offers no way in but keys."""
    reachable(nodes["laptop"], "node1:22", says="SSH-")
    attempt = nodes["laptop"].run(f"{SSH} -o PreferredAuthentications=none deploy@node1 true")
    assert "Permission denied (publickey)" in attempt.stderr


def test_no_root(nodes):
    """root is turned away, even with a key."""
    reachable(nodes["laptop"], "node1:22", says="SSH-")
    attempt = nodes["laptop"].run(f"{SSH} root@node1 true")
    assert "Permission denied" in attempt.stderr, "root got in"
