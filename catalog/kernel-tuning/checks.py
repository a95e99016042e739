from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints


def test_reserved(nodes):
    """32 huge pages of 2 MiB are reserved."""
    pool = "/sys/kernel/mm/hugepages/hugepages-2048kB"
    total, surplus = nodes["node1"].check_output(f"cat {pool}/nr_hugepages {pool}/surplus_hugepages").split()
    assert int(total) - int(surplus) == 32


def test_swappiness(nodes):
    """The swappiness is 10."""
    assert nodes["node1"].check_output("cat /proc/sys/vm/swappiness") == "10"


def test_not_transparent(nodes):
    """Transparent huge pages are off, also for a program that asks for them."""
    prints(nodes["node1"], "cat /sys/kernel/mm/transparent_hugepage/enabled", "[never]", seconds=5)
