"""A package's own copy of a changed configuration file, and the members of groups."""

import hashlib
import subprocess

import pytest
from support.standin import StandIn

SHIPPED = "level = info\npassword = Wren7Tulip9Oak\n"
NAMES = ("cached", "dist", "template", "backup", "lost", "same")


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped")
    node = StandIn(folder, "dash")
    node.install("dpkg-deb", "/usr/bin/dpkg-deb")
    node.install("tar", "/usr/bin/tar")
    node.begin({})

    (folder / "deb/DEBIAN").mkdir(parents=True)
    (folder / "deb/etc").mkdir()
    (folder / "deb/etc/cached.conf").write_text(SHIPPED)
    (folder / "deb/DEBIAN/control").write_text("Package: app\nVersion: 1\nArchitecture: all\n")
    deb = "/var/cache/apt/archives/app_1_all.deb"
    node.write(deb, "")
    subprocess.run(["dpkg-deb", "-b", folder / "deb", node.root / deb[1:]], check=True, capture_output=True)
    sums = "".join(f" /etc/{name}.conf {hashlib.md5(SHIPPED.encode()).hexdigest()}\n" for name in NAMES)
    node.write("/var/lib/dpkg/status", f"Package: app\nStatus: install ok installed\nConffiles:\n{sums}")
    node.write("/var/lib/dpkg/info/app.list", "".join(f"/etc/{name}.conf\n" for name in NAMES))
    for name in (*NAMES, "ucf", "rpm"):
        node.write(f"/etc/{name}.conf", "level = debug\n")
    for path in (
        "/etc/same.conf",
        "/etc/dist.conf.dpkg-dist",
        "/usr/share/app/template.conf",
        "/root/backup.conf.orig",
        "/var/lib/ucf/cache/:etc:ucf.conf",
        "/etc/rpm.conf.rpmnew",
    ):
        node.write(path, SHIPPED)
    node.write("/etc/lost.conf.dpkg-dist", "level = of another version\n")
    node.write("/etc/group", "root:x:0:\nsudo:x:27:ann@corp.example,root\nsudo:x:27:CORP\\bo b\n")
    return node.look("after")


@pytest.mark.parametrize("name", ["cached", "dist", "template", "backup", "ucf", "rpm"])
def test_the_packages_copy_is_kept_redacted(after, name):
    shipped = after.files[f"/etc/{name}.conf"].details.shipped
    assert shipped.startswith("level = info\npassword = [redacted")
    assert "Wren7" not in shipped


@pytest.mark.parametrize("name", ["lost", "same"])
def test_there_is_none_without_a_true_copy_or_a_difference(after, name):
    assert after.files[f"/etc/{name}.conf"].details.shipped is None
    assert f"/etc/{name}.conf" not in {gap.subject for gap in after.header.gaps}


def test_a_group_holds_members_who_have_no_local_account(after):
    assert after.state.groups["sudo"].members == ("CORP\\bo b", "ann@corp.example", "root")
