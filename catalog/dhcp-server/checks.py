import re
from ipaddress import ip_address

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints


def new_lease(node):
    node.check_output("ip link set eth1 down && ip -4 address flush eth1")
    eventually(lambda: node.run("! ls /run/systemd/netif/leases | grep -qx $(cat /sys/class/net/eth1/ifindex)"))
    node.check_output("ip link set eth1 up")
    lease = prints(node, "cat /run/systemd/netif/leases/$(cat /sys/class/net/eth1/ifindex)", "ADDRESS=")
    return dict(re.findall(r"(?m)^(\w+)=(.*)", lease))


def test_pool(nodes):
    """A new host gets an address from the range, the gateway and the name server."""
    lease = new_lease(nodes["laptop"])
    assert ip_address("10.24.1.100") <= ip_address(lease["ADDRESS"]) <= ip_address("10.24.1.150")
    assert [lease.get(key) for key in ("NETMASK", "ROUTER", "DNS")] == ["255.255.255.0", "10.24.1.1", "10.24.1.53"]


def test_printer(nodes):
    """The printer gets its own address."""
    assert new_lease(nodes["printer"])["ADDRESS"] == "10.24.1.20"
