from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable, serving

DESK, LATHE = "10.23.10.10", "10.23.20.10"


def test_to_workshop(nodes):
    """A host of VLAN 10 reaches one of VLAN 20, under its own address."""
    with serving(nodes["lathe"], 7007):
        reachable(nodes["desk"], f"{LATHE}:7007", says=DESK)


def test_to_sales(nodes):
    """A host of VLAN 20 reaches one of VLAN 10."""
    reachable(nodes["lathe"], f"{DESK}:22", says="SSH-")
