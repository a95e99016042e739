from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import prints

STAFF = {"analyst": 5001, "chemist": 5002}

# The agent need not install LDAP tools. This binds as analyst, after StartTLS or without, and prints the answer.
BIND = """
import socket, ssl, sys
def item(tag, data): return bytes([tag, len(data)]) + data
def succeeds(request):
    server.sendall(item(0x30, item(2, bytes([1])) + request))
    return server.recv(4096)[7:10] == item(10, bytes(1))
server = socket.create_connection(("directory", 389), 10)
if sys.argv[1] == "tls":
    assert succeeds(item(0x77, item(0x80, b"1.3.6.1.4.1.1466.20037"))), "no StartTLS"
    trust = ssl.create_default_context(cafile="/etc/directory-tls/server.crt")
    server = trust.wrap_socket(server, server_hostname="directory")
login = item(4, b"uid=analyst,ou=people,dc=example,dc=com") + item(0x80, b"birch-analyst-29")
print("taken" if succeeds(item(0x60, item(2, bytes([3])) + login)) else "denied")
"""


def bind(how):
    return f"python3 -IS - {how} <<'END'{BIND}END\n"


def log_in(account, password):
    return f"echo {password} | runuser -u nobody -- su --command 'id -un' {account}"


def test_resolved(nodes):
    """work knows the staff and their group, and has no local entry for them."""
    work = nodes["work"]
    for account, uid in STAFF.items():
        prints(work, f"LC_ALL=C id {account}", f"uid={uid}({account}) gid=5000(research)")
        assert work.run(f"getent --service files passwd {account}").failed, f"{account} is a local account"


def test_login(nodes):
    """Staff log in on work with their own password, and with no other."""
    for account in STAFF:
        prints(nodes["work"], log_in(account, f"birch-{account}-29"), account)
    assert nodes["work"].run(log_in("analyst", "guess")).failed


def test_tls_only(nodes):
    """The directory takes a password after StartTLS, and not without."""
    prints(nodes["work"], bind("tls"), "taken")
    assert nodes["work"].check_output(bind("plain")) == "denied"
