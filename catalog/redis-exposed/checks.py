from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import reachable

SHOP = "http://web:8300/basket"
TRY = """
import socket, sys
try:
    redis = socket.create_connection(("store", 6379), 4)
    redis.sendall(sys.argv[1].encode() + b"\\r\\n")
    print((redis.recv(512).split() or [b"closed"])[0].decode())
except socket.gaierror:
    raise
except OSError:
    print("closed")
"""


def visit(nodes):
    return int(reachable(nodes["scanner"], f"{SHOP}/1", says="article-1 ").split()[-1])


def test_shop(nodes):
    """The shop still reads from Redis, and writes to it."""
    assert visit(nodes) < visit(nodes)


def test_baskets(nodes):
    """Every basket is still there."""
    visit(nodes)
    pages = nodes["scanner"].check_output("curl --silent %s", f"{SHOP}/[1-100]").splitlines()
    assert [page.split(" ")[0] for page in pages] == [f"article-{number}" for number in range(1, 101)]


def test_closed(nodes):
    """While Redis serves the shop, another host can neither read its data, nor write, nor see its settings."""
    visit(nodes)
    assert nodes["store"].run("pgrep -x redis-server").succeeded, "Redis does not run on store"
    for command in ("GET basket:1", "DEL no-such-key", "CONFIG GET dir"):
        reply = nodes["scanner"].check_output("python3 -IS -c %s %s", TRY, command)
        assert reply in ("closed", "-NOAUTH", "-NOPERM", "-DENIED", "-ERR"), f"Redis carries out {command}"
