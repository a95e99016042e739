import secrets

from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import eventually, prints

# A whole NFS 4.0 client would be a package on the witness. This one walks down a path, and prints the server's status.
LOOK_UP = """
import socket, struct, sys
names = sys.argv[1].encode().split()
def text(data): return struct.pack("!I", len(data)) + data + bytes(-len(data) % 4)
steps = struct.pack("!I", 24) + b"".join(struct.pack("!I", 15) + text(name) for name in names)
call = struct.pack("!7I", 1, 0, 2, 100003, 4, 1, 1) + text(bytes(20)) + bytes(8)
call += struct.pack("!3I", 0, 0, 1 + len(names))
try:
    server = socket.create_connection(("files", 2049), 10, ("", 871))
except (ConnectionRefusedError, TimeoutError):
    raise SystemExit(print("closed"))
server.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
server.sendall(struct.pack("!I", 1 << 31 | len(call + steps)) + call + steps)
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
    source = prints(nodes["work"], "findmnt -no SOURCE --types nfs,nfs4 --target /mnt/projects/plan.txt", ":/")
    path = source.partition(":")[2].replace("/", " ")
    assert nodes["work"].check_output("python3 -IS -c %s %s", LOOK_UP, path) == "given"
    assert nodes["stranger"].check_output("python3 -IS -c %s %s", LOOK_UP, path) in ("denied", "closed")
