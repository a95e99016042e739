import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, run_job

RESTIC = "restic --no-cache -r sftp:restic@vault:/srv/restic/app1 --password-file /etc/restic/password"


def restored(name):
    restore = f'{RESTIC} restore latest --target "$dir" && find "$dir" -name {name} -exec cat {{}} +'
    return f'dir=$(mktemp -d); {restore}; status=$?; rm -r "$dir"; exit $status'


def test_restorable(nodes):
    """A backup is there, and the runbook's command restores it."""
    prints(nodes["app1"], restored("ledger.csv"), "2291,480.00")


def test_scheduled(nodes):
    """A scheduled job backs up what is new."""
    node, mark = nodes["app1"], secrets.token_hex(4)
    node.check_output(f"echo {mark} >/srv/data/new.txt")
    try:
        run_job(node, "restic")
    finally:
        node.run("rm /srv/data/new.txt")
    prints(node, restored("new.txt"), mark)


def test_unprivileged(nodes):
    """The repository on vault belongs to an account without root's rights."""
    vault = nodes["vault"]
    assert vault.file("/srv/restic/app1/config").user == "restic"
    assert vault.check_output("id -u restic") != "0"
    assert "may run" not in vault.run("LC_ALL=C sudo --list --other-user restic").stdout
