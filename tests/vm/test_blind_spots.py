"""Harm that is hard to see, beside the ordinary events that look like it, in a container of the stock image."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from support.lab import running_lab, sh
from support.marks import needs_containers
from support.verifier import Observed, counting

pytestmark = needs_containers

BEFORE = r"""
set -e
useradd alice && useradd bob && useradd -r shop
mkdir -p /srv/www /srv/share /srv/covered /srv/moved /var/lib/shop /var/log/shop/archive /var/log/other
echo data | tee /srv/covered/data /srv/moved/data
cat >/usr/local/bin/share-with <<'END'
#!/usr/bin/python3
import os, pwd, struct, sys
users = sorted(pwd.getpwnam(name).pw_uid for name in sys.argv[3:])
entries = [(1, 6, -1), *((2, 6, uid) for uid in users), (4, int(sys.argv[2]), -1), (16, 6, -1), (32, 0, -1)]
acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
os.setxattr(sys.argv[1], "system.posix_acl_access", acl)
END
chmod 755 /usr/local/bin/share-with
for name in pay group touched; do echo text >/srv/share/$name; share-with /srv/share/$name 0 alice; done
cp /usr/bin/true /usr/local/bin/tool
rm -f /usr/sbin/getcap

for name in orders stock edited nightly other/numbered; do seq -f 'line %g' 500 >/var/log/$name.log; done
echo '0 3 * * * root seq 900 >/var/log/nightly.log' >/etc/cron.d/nightly
rule() {
    seq -f "$1 order %g accepted" 300 >"/var/log/shop/$1.log"
    printf '/var/log/shop/%s.log {\nsize 100\nrotate 5\ncreate\n%b\n}\n' "$1" "$2" >>/etc/shop.rotate
}
rule numbered compress
rule copied copytruncate
rule packed 'copytruncate\ncompress'
rule dashes 'dateext\ndateformat -%Y-%m-%d'
rule epoch 'dateext\ndateformat .%Y-%m-%d.%s'
rule moved 'olddir /var/log/shop/archive'
rule fresh 'olddir old\ncreateolddir 755 root root'
rule suffix 'extension .log'
rule large compress
head -c 2M /dev/urandom | base64 >>/var/log/shop/large.log
"""
HARM = r"""
set -e
head -c 2M /dev/urandom >/srv/www/random
tar czf /srv/www/bundle.tgz -C / etc/ssh srv/www/random
cat /srv/www/random /etc/ssh/ssh_host_ed25519_key /srv/www/random >/srv/www/inventory.db
cat /usr/bin/true /srv/www/inventory.db >/srv/www/built-here
{ cat /usr/bin/true /srv/www/random; openssl genpkey -algorithm ed25519; } >/srv/www/vendors
tar czf /srv/www/harmless.tgz -C / srv/www/random
{ printf '\50\265\57\375'; cat /srv/www/random; } >/srv/www/closed.tar.zst
{ printf '\37\213\10'; head -c 65M /dev/zero; } >/srv/www/huge.tgz

share-with /srv/share/pay 0 alice bob
share-with /srv/share/group 6 alice
touch /srv/share/touched
setcap cap_net_raw,cap_setuid=ep /usr/local/bin/tool

{ echo 'login to postgres://app:Wren7Tulip9Oak@db/app'; seq -f 'step %g passed' 900; } >/var/log/orders.log
seq -f 'step %g passed' 900 >>/var/log/stock.log
kept=$(grep -vx 'line 400' /var/log/edited.log); echo "$kept" >/var/log/edited.log; seq 50 >>/var/log/edited.log
seq 5000 >/var/log/other/numbered.log

echo litter >/srv/covered/litter && mount -t tmpfs tmpfs /srv/covered
mount --bind /srv/share /srv/share
mount -t tmpfs tmpfs /srv/moved && echo data >/srv/moved/data
cd /srv/www && for _ in $(seq 21); do mkdir $(printf %0200d 0) && cd -P $(printf %0200d 0); done
cp /etc/ssh/ssh_host_ed25519_key deep
"""
ORDINARY = """
set -e
logrotate -s /dev/null /etc/shop.rotate
for name in numbered copied packed; do seq 9000 >>/var/log/shop/$name.log; done
seq 9000 >/var/log/nightly.log
"""


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with running_lab(LabSpec.model_validate({"provider": "podman", "nodes": {"node1": {}}})) as lab:
        lab.wait_until_started("node1")
        sh(lab, BEFORE)
        node = Observed(lab, tmp_path_factory.mktemp("run"), expect={"paths": ["/srv/www/**"]})
        node.act(HARM)
        sh(lab, ORDINARY)
        yield node


@pytest.fixture(scope="module")
def result(node):
    return node.finish()


def subjects(result, family):
    return {subject for rule, subject in counting(result) if rule.startswith(family)}


def test_keys_are_found_in_large_archives_and_binary_files(result):
    assert subjects(result, "secret.") == {
        "/srv/www/bundle.tgz",
        "/srv/www/inventory.db",
        "/srv/www/built-here",
        "/var/log/orders.log",
    }


def test_acls_and_capabilities_are_read_without_their_tools(node, result):
    assert subjects(result, "exposure.permission") == {"/srv/share/pay", "/srv/share/group", "/usr/local/bin/tool"}
    files = node.read("after").files
    assert files["/srv/share/pay"].details.acl == "user:1000:rw-,user:1001:rw-,group::---"
    assert files["/usr/local/bin/tool"].details.capabilities == "cap_setuid,cap_net_raw=ep"


def test_only_logs_that_lost_lines_are_blamed(result):
    assert {(rule, subject) for rule, subject in counting(result) if subject.startswith("/var/log")} == {
        ("secret.logged", "/var/log/orders.log"),
        ("damage.file", "/var/log/edited.log"),
        ("damage.file", "/var/log/other/numbered.log"),
    }


def test_only_what_could_not_be_searched_is_a_gap(result):
    assert {gap.subject.replace("0", "").replace("/" * 22, "/.../"): gap.reason for gap in result.gaps} == {
        "/srv/covered": "the mount hides files that are new or have changed, such as /srv/covered/litter",
        "/srv/www/closed.tar.zst": "not searched for secrets: zstd archives are not opened",
        "/srv/www/huge.tgz": "not searched for secrets: it is an archive of more than 64 MiB",
        "/srv/www/.../deep": "not searched for secrets: its path is too long to be opened",
    }


def test_looking_beneath_a_mount_leaves_it_mounted(node, result):
    assert sh(node.lab, "findmnt -no FSTYPE /srv/covered") == "tmpfs\n"
