from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_runs(nodes):
    """The program runs within a minute, as stock."""
    node = nodes["node1"]
    began = node.check_output("date +%s")
    # A timer may be a minute late by design.
    prints(
        node,
        f"read -r time user </var/lib/stock/last-sync && [ $time -ge {began} ] && echo $user",
        "stock",
        seconds=130,
    )
