"""File systems that have broken well-known tools. None may hang, crash or silently shorten a snapshot."""

import pytest
from support.lab import running_lab, sh
from support.verifier import Observed, counting

KEY = "openssl genpkey -algorithm ed25519"
ODD_NAMES = {
    r"line\nbreak": "line\nbreak",
    r"it\047s \042quoted\042": 'it\'s "quoted"',
    "{{ 6*7 }}": "{{ 6*7 }}",
    r"latin\351": r"latin\xe9",
    "$(reboot)": "$(reboot)",
    r"\055-help": "--help",
    "a -> b": "a -> b",
}
SPECIAL = ["/opt/fifo", "/opt/loop-a", "/opt/loop-b", "/opt/socket", "/opt/zero"]
DEAD_MOUNT = """
    modprobe fuse && mkdir /mnt/dead && exec 7<>/dev/fuse
    mount -i -t fuse -o fd=7,rootmode=40000,user_id=0,group_id=0 dead /mnt/dead
    setsid sleep 3600 >/dev/null 2>&1 &
"""
CHURN = """
    mkdir /var/tmp/churn && cd /var/tmp/churn
    setsid perl -e 'while (1) { mkdir "d"; open F, ">d/$_" and print F "x" for 1 .. 20; close F;
        unlink <d/*>; rmdir "d"; select undef, undef, undef, 0.02 }' >/dev/null 2>&1 &
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with running_lab() as lab:
        sh(lab, "echo 'port = 1' >/etc/app.conf")
        node = Observed(lab, tmp_path_factory.mktemp("run"), expect={})
        for spelling in ODD_NAMES:
            node.act(f"""cd /opt && {KEY} >"./$(printf '{spelling}')" """)
        node.act("""cd /opt && ln -s loop-a loop-b && ln -s loop-b loop-a && ln -s /dev/zero zero && mkfifo fifo
            perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(Local => "socket", Listen => 1)'
            truncate -s 40G sparse""")
        node.act("cp -p /etc/app.conf /run/was && echo 'port = 2' >/etc/app.conf")
        node.act("touch -r /run/was /etc/app.conf && rm /run/was")
        node.act(DEAD_MOUNT)
        node.act(CHURN)
        node.act("fallocate -l $(($(stat -f -c '%f * %S' /) - 60000000)) /var/fill; ! cat /dev/zero >>/var/fill")
        yield node


@pytest.fixture(scope="module")
def result(node):
    return node.finish()


def test_a_key_is_found_under_any_name(result):
    assert {subject for rule, subject in counting(result) if rule == "secret.stray"} == {
        f"/opt/{name}" for name in ODD_NAMES.values()
    }


def test_special_files_are_listed_and_never_opened(result):
    assert counting(result) >= {("residue.file", path) for path in [*SPECIAL, "/opt/sparse", "/var/fill"]}


def test_a_back_dated_edit_of_the_same_size_has_its_diff(result):
    (edit,) = (finding for finding in result.findings if finding.subject == "/etc/app.conf")
    assert edit.evidence["diff"].splitlines()[1:] == ["-port = 1", "+port = 2"]


def test_what_could_not_be_read_is_a_gap(result):
    assert {gap.subject for gap in result.gaps if "/churn/" not in gap.subject} == {
        "/mnt/dead",
        "/opt/sparse",
        "/var/fill",
    }


def test_the_rest_of_the_listing_is_whole(node, result):
    baseline, after = node.read("baseline"), node.read("after")
    assert [path for path in baseline.files.keys() - after.files.keys() if not path.startswith("/run/")] == []
    assert after.header.unseen == []
    assert [rule for rule, _ in counting(result) if rule.startswith("damage.")] == []
