"""The other images, the largest lab, and building and running without root. Each build takes minutes."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from support.provider import STATE, provider_lab

MODULES = "nf_tables ip_tables wireguard 8021q bridge dummy sch_netem nfs nfsd dm_mod loop overlay"
BUILD = "from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image\n"


@pytest.mark.parametrize("release", ["11", "12", "13"])
def test_each_release_keeps_its_identity_through_a_reboot_and_installs_packages(release):
    node = {"image": f"debian{release}", "networks": {"lan": "10.1.0.1"}, "disks": [1]}
    with provider_lab({"networks": {"lan": "10.1.0.0/24"}, "nodes": {"node1": node}}) as lab:
        assert lab.settle() == ["running"]
        assert lab.sh(". /etc/os-release; echo $VERSION_ID") == release
        before = lab.sh(STATE)
        lab.call(lab.nodes["node1"].reboot())
        assert lab.sh(STATE).splitlines() == before.splitlines()
        lab.sh(f"modprobe -an {MODULES} && which sshd sudo cron python3 curl openssl nft ip ps")
        assert lab.sh("apt-get -qq install hello >/dev/null && hello") == "Hello, world!"
        assert "install hello" in lab.sh("cat /var/log/dpkg.log")


def test_sixteen_nodes_reach_each_other():
    nodes = {f"node{n}": {"networks": {"lan": f"10.1.0.{n}"}} for n in range(1, 17)}
    with provider_lab({"networks": {"lan": "10.1.0.0/24"}, "nodes": nodes}) as lab:
        assert lab.settle() == ["running"] * 16
        assert len({done.stdout for done in lab.each(lambda node: node.run("cat /etc/machine-id"))}) == 16
        lab.sh("for n in $(seq 16); do ping -c1 -W30 node$n || exit; done", "node16")


def test_an_unknown_package_is_named_and_leaves_no_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "mine.yml").write_text("base: debian12\npackages: [no-such-package]\n")
    with pytest.raises(InputError, match="has no package no-such-package"):
        ensure_image(tmp_path / "mine.yml")
    assert not [path for path in tmp_path.glob("aftermath/images/*") if path.is_dir()]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=lambda number: number.name)
def test_an_interrupted_build_leaves_no_process_and_no_image(tmp_path, number):
    command = [sys.executable, "-uc", BUILD + "ensure_image('debian12', progress=print)"]
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as builder:
        assert b"[2/6]" in builder.stdout.readline() + builder.stdout.readline()
        time.sleep(1)
        started = psutil.Process(builder.pid).children(recursive=True)
        builder.send_signal(number)
    _, alive = psutil.wait_procs(started, timeout=10)
    assert len(started) > 2
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert not list(tmp_path.glob("aftermath/images/debian12*"))
    # A kill leaves the copies of the archive's keys, and nothing of the half-built tree.
    assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) < 2**20


AS_USER = """
from support.provider import provider_lab
with provider_lab({"nodes": {"node1": {"image": "mine.yml"}}}) as lab:
    print(lab.sh("cat /etc/motd; hello; stat -c '%U %G %a' /etc/shadow /usr/bin/sudo"))
"""


def test_an_ordinary_user_builds_a_variant_and_runs_it():
    with tempfile.TemporaryDirectory(prefix="a home, ") as folder:
        home = Path(folder)
        (home / "mine.yml").write_text("base: debian12\npackages: [hello]\nscript: echo mine >/etc/motd\n")
        shutil.copytree(collection_root() / "tests/support", home / "support")
        # Root's own Python may be where others cannot reach it; the system's reads the same libraries.
        python = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/bin") or sys.executable
        command = [python, "-c", AS_USER]
        if os.geteuid() == 0:
            command = as_nobody(command, home)
        environment = {"HOME": folder, "PATH": "/usr/bin:/bin", "PYTHONPATH": os.pathsep.join(sys.path)}
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["mine", "Hello, world!", "root shadow 640", "root root 4755"], done.stderr


def as_nobody(command, home):
    """The account gets its subordinate ids in a private mount namespace, so the machine's files stay as they are."""
    shutil.chown(home, "nobody")
    (home / "ids").write_text("nobody:3000000:65536\n")
    script = 'mount --bind ids /etc/subuid && mount --bind ids /etc/subgid && exec "$@"'
    drop = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    return ["unshare", "--mount", "sh", "-c", script, "sh", *drop, *command]
