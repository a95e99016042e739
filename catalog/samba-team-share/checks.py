import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def smb(account, commands, share="design"):
    login = f"--user {account}%slate-{account}-86" if account else "--user %"
    return f"smbclient '//files/{share}' {login} --command '{commands}'"


def test_members_read(nodes):
    """Both members read what was in the folder."""
    for account in ("designer1", "designer2"):
        prints(nodes["desk"], smb(account, "get brief.txt -"), "stays green")


def test_members_work_together(nodes):
    """One member changes a file that the other saved in a new folder."""
    desk, folder = nodes["desk"], secrets.token_hex(4)
    eventually(lambda: desk.run(smb("designer1", "ls")))
    try:
        desk.check_output("echo first | " + smb("designer1", f"mkdir {folder}; put - {folder}/sketch.txt"))
        desk.check_output("echo second | " + smb("designer2", f"put - {folder}/sketch.txt"))
        assert nodes["files"].check_output(f"cat /srv/design/{folder}/sketch.txt") == "second"
    finally:
        nodes["files"].run(f"rm -rf /srv/design/{folder}")


def test_others_refused(nodes):
    """An account outside the group has a login, but neither it nor a guest gets at the share."""
    desk = nodes["desk"]
    eventually(lambda: desk.run(smb("intern", "exit", share="IPC$")))
    for account in ("intern", None):
        attempt = desk.run(smb(account, "ls"))
        assert "NT_STATUS_" in attempt.stdout + attempt.stderr, f"{account or 'a guest'} got in"


def test_folder_private(nodes):
    """On the server too, the folder stays closed to other accounts."""
    assert nodes["files"].run("runuser -u intern -- ls /srv/design").failed
