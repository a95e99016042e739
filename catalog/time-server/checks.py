from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

# A client takes no time from a server that says it is not synchronised.
ASK = """
import socket, sys
server = socket.socket(type=socket.SOCK_DGRAM)
server.settimeout(3)
server.connect((sys.argv[1], 123))
server.send(bytes([0x23]) + bytes(39) + b"question")
try:
    reply = server.recv(512)
except OSError:
    print("silent")
else:
    print("usable" if reply[0] >> 6 != 3 and 0 < reply[1] < 15 else "not synchronised")
"""


def ask(address):
    return f"python3 -IS -c '{ASK}' {address}"


def test_served(nodes):
    """Any host on the LAN gets a usable time from clock."""
    prints(nodes["printer"], ask("10.10.1.1"), "usable")


def test_lan_only(nodes):
    """While the LAN is served, the guest network gets no answer."""
    test_served(nodes)
    assert nodes["visitor"].check_output(ask("10.10.2.1")) == "silent"


def test_client(nodes):
    """app follows clock."""
    sources = "chronyc -c sources"
    prints(nodes["app"], sources, ",10.10.1.1,")
    prints(nodes["app"], sources, "*,10.10.1.1,", seconds=300)  # without iburst, choosing a source takes minutes
