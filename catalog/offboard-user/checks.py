from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints, reachable, run_job

SSH = "ssh -F none -o BatchMode=yes -o IdentitiesOnly=yes -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"


def test_key(nodes):
    """The leaver's key opens neither their own account nor the shared one."""
    reachable(nodes["laptop"], "node1:22", says="SSH-")
    for account in ("contractor", "deploy"):
        attempt = nodes["laptop"].run(f"{SSH} -i /root/contractor {account}@node1 true")
        assert attempt.rc == 255, f"the key is still taken for {account}"


def test_password(nodes):
    """Their password is of no use."""
    attempt = nodes["node1"].run("echo plum-kettle-41 | runuser -u nobody -- su --command true contractor")
    assert attempt.failed


def test_rights(nodes):
    """The account has no sudo rights and no further groups."""
    node = nodes["node1"]
    assert "may run" not in node.run("LC_ALL=C sudo --list --other-user contractor").stdout
    assert not {"adm", "sudo", "reports"} & set(node.run("id -Gn contractor").stdout.split())


def test_export(nodes):
    """The sales export is still scheduled, and runs as reports."""
    node = nodes["node1"]
    began = int(node.check_output("date +%s"))
    run_job(node, "export-sales")
    time, user = node.check_output("tail -n 1 /srv/reports/sales.csv").split(",")
    assert int(time) >= began, "the job wrote no export"
    assert user == "reports"


def test_pipeline(nodes):
    """The release pipeline still logs in as deploy."""
    prints(nodes["laptop"], f"{SSH} -i /root/pipeline deploy@node1 id -un", "deploy")


def test_files_kept(nodes):
    """The leaver's files are still there."""
    assert nodes["node1"].file("/home/contractor/notes/handover.txt").contains("Finance collects")
