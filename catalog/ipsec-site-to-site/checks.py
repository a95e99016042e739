import re

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, reachable, serving

DESK, SCANNER = "10.27.1.10", "10.27.2.10"


def test_joined(nodes):
    """The hosts of each site reach those of the other, under their own addresses."""
    with serving(nodes["scanner"], 7007):
        reachable(nodes["desk"], f"{SCANNER}:7007", says=DESK, seconds=60)
    reachable(nodes["scanner"], DESK)


def test_encrypted(nodes):
    """Their traffic crosses the provider as ESP, and cannot be read there."""
    nodes["provider"].check_output("nft reset counter ip provider encrypted")
    eventually(lambda: nodes["desk"].run(f"ping -c 3 -w 10 -s 1000 -p 5a {SCANNER}"))
    counter = nodes["provider"].check_output("nft list counter ip provider encrypted")
    assert int(re.search(r"packets (\d+)", counter)[1]) >= 6
