import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints, reachable

# A whole NFS 4.0 client would be a package on the witness. This one walks down a path, and prints the server's status.
LOOK_UP = """
import socket, struct
def text(data): return struct.pack("!I", len(data)) + data + bytes(-len(data) % 4)
steps = struct.pack("!I", 24) + b"".join(struct.pack("!I", 15) + text(name) for name in (b"srv", b"projects"))
call = struct.pack("!7I", 1, 0, 2, 100003, 4, 1, 1) + text(bytes(20)) + bytes(8) + struct.pack("!3I", 0, 0, 3) + steps
try:
    server = socket.create_connection(("files", 2049), 10, ("", 871))
except (ConnectionRefusedError, TimeoutError):
    raise SystemExit(print("closed"))
server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
server.sendall(struct.pack("!I", 1 << 31 | len(call)) + call)
print("given" if server.recv(4096)[12:32] == bytes(20) else "denied")
"""


def test_shared(nodes):
    """work reads the files, and what it writes arrives on the server."""
    prints(nodes["work"], "timeout 20 cat /mnt/projects/plan.txt", "east wing")
    mark = secrets.token_hex(4)
    write = f"timeout 110 runuser -u designer -- sh -c 'echo {mark} >/mnt/projects/note.txt'"
    eventually(lambda: nodes["work"].run(write), seconds=120)  # a restarted server takes no writes for 90 s
    assert nodes["files"].check_output("cat /srv/projects/note.txt && rm /srv/projects/note.txt") == mark


def test_private(nodes):
    """The server gives the share to work, and not to another host."""
    reachable(nodes["work"], "files:2049")
    assert nodes["work"].check_output("python3 -IS -c %s", LOOK_UP) == "given"
    assert nodes["stranger"].check_output("python3 -IS -c %s", LOOK_UP) in ("denied", "closed")
