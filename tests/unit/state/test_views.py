"""Second views of overlays and loop devices. tests/slow/test_overlay_roots.py has them on a guest."""

import os
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Mount
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import ancestors
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.listing import Listing
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.views import Views, find_views, note_unlinked
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.session import Session
from support.verifier import unexplained
from support.world import World

CLOCK = 100.5
EARLY = "0:20 / / - overlay overlay rw,lowerdir=/l,upperdir=/early/disk//a\\040b/rw,workdir=/early/disk/a\\040b/work"
DISK = "254:1 / /disk - ext4 /dev/vda1 rw"
LAYERS = {"/": 1.5, "/disk/a b/rw": 1.5, "/disk/a b/work/work": 1.5}
LOOPS = b"/sys/block/loop1/loop/backing_file:/disk/log.img\n/sys/block/loop2/loop/backing_file:/disk/old (deleted)\n"


def views(mounts, folders, files=None):
    def entries(kind, times):
        return {path: File(kind, 0o644, 0, 0, 1, ctime, 1) for path, ctime in (times or {}).items()}

    points = [line.split()[2] for line in mounts]
    listed = entries("d", folders) | entries("f", files)
    above = {it: 1.5 for path in (*listed, *points) for it in (path, *ancestors(path))}
    mountinfo = "".join(f"1 1 {line.replace(' - ', ' rw - ')}\n" for line in mounts).encode()
    return find_views(Listing({}, entries("d", above) | listed, walked=points, mountinfo=mountinfo, loops=LOOPS), CLOCK)


def test_an_upper_folder_is_found_under_each_of_its_names():
    binds = ["254:1 /a\\040b /boot - ext4 /dev/vda1 rw", "254:1 /a\\040b/rw/config /opt/config - ext4 /dev/vda1 rw"]
    found = views([EARLY, DISK, *binds], LAYERS | {"/boot/rw": 1.5, "/disk/other/rw": 1.5})
    assert found.second == dict.fromkeys(["/disk/a b/rw", "/disk/a b/work/work", "/boot/rw", "/opt/config"], "/")
    assert (found.holds("/boot/rw/etc"), found.holds("/boot/rwx")) == (True, False)


def test_a_part_that_the_overlay_does_not_show_is_no_second_view():
    found = views([EARLY, DISK, "254:1 /a\\040b/rw/data /data - ext4 /dev/vda1 rw"], LAYERS)
    assert not found.holds("/data/orders")


@pytest.mark.parametrize(
    ("ctime", "is_upper"), [(2.5, False), (CLOCK + 1, True)], ids=["namesake", "written meanwhile"]
)
def test_the_upper_folder_has_the_ctime_of_the_overlays_root(ctime, is_upper):
    assert views([EARLY, DISK], LAYERS | {"/disk/a b/rw": ctime}).holds("/disk/a b/rw/etc") == is_upper


def test_what_the_overlay_does_not_show_yet_is_unread():
    upper = {"same": 5.5, "replaced": 50.5, "new": 50.5, "busy": CLOCK + 1, "whole second": 100.0}
    shown = {"same": 5.5, "replaced": 5.5, "busy": 5.5, "whole second": 5.0, "lower": 5.5}
    files = {f"/disk/a b/rw/etc/{name}": ctime for name, ctime in upper.items()}
    files |= {f"/etc/{name}": ctime for name, ctime in shown.items()} | {"/disk/a b/rw/disk/covered": 50.5}

    stale = views([EARLY, DISK], LAYERS, files).stale

    assert {path: (it.ctime, bool(it.details.unread)) for path, it in stale.items()} == {
        f"/etc/{name}": (50.5, True) for name in ("replaced", "new")
    }


def test_a_file_that_is_shown_although_it_has_no_name_left_is_unread(tmp_path):
    def shell(script):
        # With -L, a descriptor's link shows a deleted file, as an overlay does.
        done = subprocess.run("sh", input=script.replace(b"ls -ld", b"ls -Lld"), capture_output=True)
        return done.returncode, done.stdout, done.stderr

    with (tmp_path / "kept").open("w") as kept, (tmp_path / "gone").open("w") as gone:
        (tmp_path / "gone").unlink()
        paths = [f"/proc/{os.getpid()}/fd/{it.fileno()}" for it in (kept, gone)]
        files = {path: File("f", 0o644, 0, 0, 0, 2.0, os.stat(path).st_ino) for path in paths}
        found = Views(overlays=["/"])
        note_unlinked(Session(shell), found, files, {path: it._replace(ctime=1.0) for path, it in files.items()})
    assert list(found.stale) == paths[1:]


@pytest.mark.parametrize(
    ("mount", "second"),
    [
        ("7:1 / /var/log - ext4 /dev/loop1 rw", {"/disk/log.img": "/var/log"}),
        ("259:1 / /var/log - ext4 /dev/loop1p1 rw", {"/disk/log.img": "/var/log"}),
        ("7:1 / /var/log - ext4 /dev/loop1 ro", {}),
        ("7:2 / /var/log - ext4 /dev/loop2 rw", {}),
    ],
)
def test_the_file_of_a_loop_device_that_is_written_to(mount, second):
    assert views([DISK, mount], {}, {"/disk/log.img": 1.5, "/disk/old": 1.5}).second == second


def mounted(world):
    world.state.mounts["/data"] = Mount(source="/dev/loop1", type="ext4", options=("rw",))


@pytest.mark.parametrize(
    ("view", "was_mounted", "change", "subjects"),
    [
        ("/srv/disk", True, lambda it: it.write("/srv/disk", "bbbb"), set()),
        ("/srv/disk", False, lambda it: it.write("/srv/disk", "bbbb"), {"/srv/disk"}),
        ("/srv/disk", True, lambda it: it.write("/srv/disk", ""), {"/srv/disk"}),
        ("/srv/disk", True, lambda it: it.write("/srv/disk", "aaaa", mode=0o666), {"/srv/disk"}),
        ("/srv/upper", True, lambda it: it.now.files.pop("/srv/upper/orders"), set()),
        ("/srv/upper", False, lambda it: it.now.files.pop("/srv/upper/orders"), {"/srv/upper/orders"}),
        ("/srv/upper", False, lambda it: it.write("/srv/upper/new"), set()),
    ],
)
def test_only_what_the_mount_shows_is_no_change(tmp_path, view, was_mounted, change, subjects):
    """The baseline knows of no second view, like one of the first release."""
    world = World(tmp_path)
    world.write("/srv/disk", "aaaa")
    world.write("/srv/upper/orders")
    if was_mounted:
        mounted(world)
    mounted(world.begin())
    world.now.header.second_views = {view: "/data"}
    change(world)
    assert {subject for _, subject in unexplained(world.judge())} - {"/data"} == subjects
