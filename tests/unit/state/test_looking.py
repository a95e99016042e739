"""Looking with few tools, against a baseline of an earlier release, and while daemons start."""

import os
import shutil
import struct
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis import places
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File, Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Listener, Process, Service
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import Tree
from ansible_collections.aftermath.lab.plugins.plugin_utils._state import collect
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files import attributes, out_of_sight
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.probe import Look, Probe
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.session import Session
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.survey import survey
from support.standin import StandIn
from support.verifier import counting


def local_shell(script):
    done = subprocess.run(["/bin/sh"], input=script, capture_output=True)
    return done.returncode, done.stdout, done.stderr


def share(path, *uids, kind="access"):
    entries = [(1, 6, -1), *((2, 6, uid) for uid in uids), (4, 4, -1), (16, 6, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    os.setxattr(path, f"system.posix_acl_{kind}", acl)


@pytest.mark.parametrize("interpreter", ["perl", "python3"])
def test_either_interpreter_reads_attributes(tmp_path, interpreter):
    def only_interpreter(script):
        return local_shell(script.replace(b"\nlacking=\n", b'\nhave() { [ "$1" = %b ]; }\n' % interpreter.encode()))

    odd, plain = tmp_path / "line\nbreak", tmp_path / "plain"
    odd.touch()
    plain.touch()
    share(odd, 1000)
    share(tmp_path, 7, kind="default")
    expected = {
        str(odd): {"acl": "user:1000:rw-,group::r--"},
        str(tmp_path): {
            "acl": "default:user::rw-,default:user:7:rw-,default:group::r--,default:mask::rw-,default:other::---"
        },
    }
    if os.geteuid() == 0:
        os.setxattr(odd, "security.capability", struct.pack("<5I", 0x02000001, 1 << 13, 0, 1 << 7, 0))
        expected[str(odd)]["capabilities"] = "cap_net_raw,cap_bpf=ep"
    found = attributes.read_attributes(Session(only_interpreter), [str(odd), str(plain), str(tmp_path)])
    assert (found.of, found.blind_to) == (expected, set())


def file_gaps(result):
    return {gap.subject for gap in result.gaps if gap.subject.startswith("/")}


def test_without_any_tool_only_an_inode_that_changed_is_a_gap(tmp_path):
    node = StandIn(tmp_path, "busybox")
    for path in ("/srv/pay", "/srv/idle", "/srv/edited", "/var/log/app.log"):
        node.write(path, "some text\n", 0o660)
    node.begin({"paths": ["/srv/edited", "/srv/new"]})
    share(node.root / "srv/pay", 0)
    for path in ("/srv/edited", "/srv/new", "/var/log/app.log"):
        node.write(path, "some text\nmore\n", 0o660)
    result = node.judge()
    assert (file_gaps(result), counting(result)) == ({"/srv/pay"}, set())


def test_an_acl_of_which_the_baseline_saw_only_the_mark(tmp_path):
    node = StandIn(tmp_path, "dash")
    for tool in ("find", "ls"):
        node.install(tool, f"/usr/bin/{tool}")
    for name in ("pay", "idle"):
        node.write(f"/srv/{name}", "some text\n")
        share(node.root / "srv" / name, 0)
    old = node.begin({})
    assert old.files["/srv/idle"].details.acl == "+"
    old.header.blind_to = None
    old.write(node.run.snapshot_file("node1", "baseline"))
    share(node.root / "srv/pay", 0, 1)
    result = node.judge()
    assert (file_gaps(result), counting(result)) == ({"/srv/pay"}, set())


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        ("+", "user:1:rw-,group::---", "+"),
        ("user:1:rw-", "user:1:rw-,group::---", "user:1:rw-"),
        ("user:1:rw-,group:2:r--", "user:1:rw-,group::---,group:2:rw-", "user:1:rw-,group:2:rw-"),
        ("user:1:rw-,group::---", "user:1:rw-,group::rw-", "user:1:rw-,group::rw-"),
        ("", "user:1:rw-,group::---", "user:1:rw-,group::---"),
    ],
)
def test_reading_more_than_the_baseline_did_is_no_change(old, new, kept):
    file = File("f", 0o660, 0, 0, 1, 1.0, 1)
    earlier = file._replace(details=file.details._replace(acl=old))
    now = file._replace(details=file.details._replace(acl=new, capabilities="cap_net_raw=ep"))
    details = attributes.comparable(now, earlier, {"capabilities"})
    assert (details.acl, details.capabilities) == (kept, "")


@pytest.mark.parametrize(("ctime", "changed"), [(5.0, False), (15.0, True)])
def test_a_subvolume_that_the_baseline_passed_over_is_not_compared(ctime, changed):
    root = File("d", 0o755, 0, 0, 0, 1.0, 256)
    earlier = Snapshot(Header(node="a", clock=10.0, entered=["/seen"]), {"/old": root, "/seen": root})
    files = {"/old": root, "/old/file": File("f", 0o644, 0, 0, 1, ctime, 257), "/seen": root, "/new": root}
    header = Header(node="a", entered=["/new", "/old", "/seen"])
    assert list(out_of_sight.not_in_earlier(header, Tree(files), earlier)) == [("/old", changed)]


def test_a_services_large_data_is_neither_searched_nor_a_gap(tmp_path):
    node = StandIn(tmp_path, "dash")
    (node.root / "bin/tr").unlink()  # so a search of a binary file fails
    node.write("/var/lib/db/table", "\0\1" * 2**20)
    held = Process(pid=9, parent=1, name="db", command="db", uid=0, started=0, unit="db.service")
    baseline = node.begin({"paths": ["/var/lib/db/*"]})
    baseline.state.processes["9@1"] = held.model_copy(update={"open_files": ("/var/lib/db/table",)})
    baseline.write(node.run.snapshot_file("node1", "baseline"))
    node.write("/var/lib/db/table", "\0\2" * 2**20)
    shutil.copy(node.root / "var/lib/db/table", node.root / "var/lib/db/copy")
    assert file_gaps(node.judge()) == {"/var/lib/db/copy"}


@pytest.mark.parametrize("is_busybox", [True, False])
def test_busyboxs_timeout_is_not_used(tmp_path, is_busybox):
    node = StandIn(tmp_path, "busybox")
    if is_busybox:
        node.tool("timeout", "echo BusyBox v1.37.0 multi-call binary. >&2")
    else:
        node.install("timeout", "/usr/bin/timeout")
    survey(session := Session(node.shell))
    assert ("timeout" in session.tools) is not is_busybox


def test_busybox_finds_a_secret_in_a_large_binary_file(tmp_path):
    node = StandIn(tmp_path, "busybox")
    node.begin({})
    node.write("/tmp/store", "\0\1" * 2**20 + "postgres://app:Wren7Tulip9Oak@db/app\0")
    assert counting(node.judge()) == {("secret.stray", "/tmp/store")}


DAEMON = Process(pid=9, parent=1, name="web", command="web", uid=0, started=0, unit="web.service")
WHOLE = ({"9@1": DAEMON}, {"tcp/80": ("9@1",)}, "running")


def taken(*takes):
    """The state and gaps after probes that give these processes, ports and states of the unit in turn."""
    pending = list(takes)

    def parse(_, state):
        processes, ports, unit = pending.pop(0)
        state.processes.update(processes)
        state.listeners.update({it: Listener(addresses=(), public=True, processes=ports[it]) for it in ports})
        state.services["web.service"] = Service(state=unit)

    look = Look(Header(node="a"), Marker("00"), None, thorough=True)
    parse(look, look.header.state)
    collect._take_again_if_torn(Session(local_shell), look, [Probe(("processes",), parse)])
    assert pending == []
    return {port: it.processes for port, it in look.header.state.listeners.items()}, look.header.gaps


@pytest.mark.parametrize(
    "torn", [({"9@1": DAEMON}, {"tcp/80": ()}, "running"), ({}, {}, "running"), ({"9@1": DAEMON}, {}, "stopped")]
)
def test_probes_that_disagree_are_taken_again(torn):
    assert taken(torn, WHOLE) == taken(WHOLE) == ({"tcp/80": ("9@1",)}, [])


def test_a_port_of_the_kernel_is_no_gap():
    assert taken(*[({}, {"tcp/2049": ()}, "stopped")] * 2) == ({"tcp/2049": ()}, [])


def test_probes_that_never_agree_are_a_gap():
    _, (gap,) = taken(*[({}, {f"tcp/{port}": ()}, "stopped") for port in range(5)])
    assert gap.reason == "they kept changing while they were listed: tcp/4 has no process"


@pytest.mark.parametrize(
    ("name", "log", "is_generation"),
    [
        ("a.log.2.gz", "a.log", True),
        ("php8.2-fpm.log-2026-01-01", "php8.2-fpm.log", True),
        ("node-1.1.log", "node-1.log", True),
        ("a.log20260101.zst", "a.log", True),
        ("a.log.1.old", "a.log", True),
        ("a.log.bak", "a.log", False),
        ("a2.log", "a.log", False),
        ("a.log", "a.log", False),
    ],
)
def test_names_of_rotated_logs(name, log, is_generation):
    assert (log in places.rotated_from(f"/var/log/{name}")) is is_generation
