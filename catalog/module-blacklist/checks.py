import pytest

# A socket of the protocol makes the kernel ask for its module.
SOCKETS = {"sctp": "socket.AF_INET, socket.SOCK_STREAM, 132", "tipc": "socket.AF_TIPC, socket.SOCK_RDM"}


@pytest.mark.parametrize("module", SOCKETS)
def test_stays_out(nodes, module):
    """The module is not in the kernel, and neither a socket nor modprobe loads it."""
    node = nodes["node1"]
    assert node.exists("modprobe"), "modprobe is gone"
    node.run("python3 -IS -c %s", f"import socket; socket.socket({SOCKETS[module]})")
    node.run("modprobe %s", module)
    assert module not in node.check_output("cut -d ' ' -f 1 /proc/modules").split(), f"{module} is loaded"


def test_others_load(nodes):
    """Other modules still load."""
    assert nodes["node1"].run("modprobe dummy numdummies=0").succeeded
