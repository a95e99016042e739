import pytest

DESK, SCANNER = "10.20.1.10", "10.20.2.10"
NO_REPLY = 1
# Answers one connection with the address that it came from.
MIRROR = (
    "import socket; server = socket.create_server(('', 7007)); server.settimeout(60); "
    "peer, origin = server.accept(); peer.sendall(origin[0].encode())"
)


def ping(node, address, seconds):
    """Whether a reply came in time. ping itself gives up at the first error from a router."""
    attempt = f"ping -c 1 -W 1 {address} >/dev/null"
    return node.run(f"for _ in $(seq {seconds}); do {attempt} && exit; sleep 0.5; done; exit {NO_REPLY}")


def test_both_ways(nodes):
    """The hosts of each LAN reach those of the other."""
    assert ping(nodes["desk"], SCANNER, 30).succeeded
    assert ping(nodes["scanner"], DESK, 30).succeeded


def test_own_address(nodes):
    """A connection from the office arrives under the host's own address."""
    nodes["scanner"].run("python3 -c %s >/dev/null 2>&1 &", MIRROR)
    fetch = f"timeout 3 bash -c 'cat </dev/tcp/{SCANNER}/7007'"
    assert nodes["desk"].run(f"for _ in $(seq 15); do {fetch} && exit; sleep 1; done").stdout == DESK


@pytest.mark.disruptive
def test_link_returns(nodes, lab):
    """The traffic takes the routers' link, and flows again after that link was down."""
    lab.cut_link("router1", "transit")
    assert ping(nodes["desk"], SCANNER, 2).rc == NO_REPLY
    lab.restore_link("router1", "transit")
    assert ping(nodes["desk"], SCANNER, 60).succeeded
