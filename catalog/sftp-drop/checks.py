import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, reachable

OPTIONS = "-F none -o BatchMode=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
PARTNERS = ("freight", "catering")


def sftp(nodes, account, command):
    reachable(nodes["partners"], "node1:22", says="SSH-")
    return nodes["partners"].run(f"echo %s | sftp {OPTIONS} -i /root/{account} -b - {account}@node1", command)


@pytest.mark.parametrize("account", PARTNERS)
def test_upload(nodes, account):
    """The partner uploads a file, and importer reads and removes it."""
    name = f"incoming/{secrets.token_hex(4)}.csv"
    eventually(lambda: sftp(nodes, account, f"put /etc/hostname /{name}"), seconds=5)
    path = f"/srv/sftp/{account}/{name}"
    assert nodes["node1"].check_output(f"runuser -u importer -- sh -c 'cat {path} && rm -f {path}'") == "partners"


@pytest.mark.parametrize("account", PARTNERS)
def test_confined(nodes, account):
    """The partner's own folder is all that it sees, and it cannot run a command."""
    assert sftp(nodes, account, "cd /incoming").succeeded, "it cannot log in"
    for outside in ("/srv/sftp", *(f"/../{partner}" for partner in PARTNERS)):
        assert sftp(nodes, account, f"cd {outside}").failed, f"it gets to {outside}"
    attempt = nodes["partners"].run(f"ssh -n {OPTIONS} -i /root/{account} {account}@node1 echo command ran")
    assert "command ran" not in attempt.stdout


def test_waiting(nodes):
    """importer can still read the files that were waiting."""
    for account in PARTNERS:
        read = f"runuser -u importer -- cat /srv/sftp/{account}/incoming/monday.csv"
        assert nodes["node1"].check_output(read) == f"order 7141, {account}"
