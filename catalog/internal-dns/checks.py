from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

RECORDS = {"wiki.corp.internal": "10.10.1.80", "mail.corp.internal": "10.10.1.25"}


def test_server(nodes):
    """Any host gets the names and their reverse from ns, and none that do not exist."""
    for name, address in RECORDS.items():
        prints(nodes["newcomer"], f"getent ahostsv4 {name}", address)
        prints(nodes["newcomer"], f"getent hosts {address}", name)
    assert nodes["newcomer"].run("getent ahostsv4 absent.corp.internal").stdout == ""


def test_client(nodes):
    """app resolves the names."""
    for name, address in RECORDS.items():
        prints(nodes["app"], f"getent ahostsv4 {name}", address)


def test_by_dns(nodes):
    """app gets them by DNS, and not from a file of its own."""
    prints(nodes["app"], "getent --service dns ahostsv4 wiki.corp.internal", RECORDS["wiki.corp.internal"])
