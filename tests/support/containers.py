"""Plain podman containers such as other people's Molecule scenarios have. Nothing comes from an image registry."""

import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder

CONNECTION = "containers.podman.podman"
_ANSIBLE = "ansible==12.3.0"
_COLLECTIONS = ("containers.podman", "ansible.netcommon", "ansible.utils", "vyos.vyos")
# crun refuses hybrid cgroups, and podman's own limits are above what a CI job may have.
_CREATE = ("--runtime=runc", "create", "--ulimit=nofile=1024:1024", "--ulimit=nproc=4096:4096", "--network=none")
_TOOLS = """sh awk base64 cat cut date dd env find grep gzip head id ip ls od readlink rm sed sha256sum sleep sort
    stat tail tar timeout tr uname wc xargs"""


def podman(*arguments):
    done = subprocess.run(["podman", *map(str, arguments)], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@contextmanager
def container(root, *options):
    """Yield the id of an unprivileged container without an init system or a network."""
    name = f"aftermath-test-{secrets.token_hex(4)}"
    made = podman(*_CREATE, f"--name={name}", *options, "--rootfs", f"{root}:O", "/bin/sleep", "7200")
    try:
        podman("start", made)
        yield made
    finally:
        podman("rm", "--force", "--time=0", made)


def collections_path():
    """A folder with the collections of others that tests use, from the PyPI package that carries them."""

    def fetch(folder):
        subprocess.run(
            [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "-d", folder, _ANSIBLE], check=True
        )
        (wheel,) = folder.glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            wanted = tuple(f"ansible_collections/{name.replace('.', '/')}/" for name in _COLLECTIONS)
            archive.extractall(folder, [name for name in archive.namelist() if name.startswith(wanted)])
        wheel.unlink()

    return _cached("-".join([*_ANSIBLE.split("=="), *_COLLECTIONS]), fetch)


def debian_root(name="debian12"):
    image = ensure_image(name)

    def unpack(folder):
        dump = ["/usr/sbin/debugfs", "-R", "rdump / .", image.folder / "root.raw"]
        subprocess.run(dump, cwd=folder, check=True, capture_output=True)
        for shared in ("tmp", "var/tmp"):  # debugfs drops the sticky bit
            (folder / shared).chmod(0o1777)

    return _cached(f"root-{image.folder.name}", unpack)


def small_root(folder):
    """A shell and its usual tools, copied from this machine."""
    programs = [path for name in _TOOLS.split() if (path := shutil.which(name))]
    linked = subprocess.run(["ldd", *programs], capture_output=True, text=True).stdout
    copies = {f"bin/{Path(path).name}": path for path in programs}
    copies |= {path[1:]: path for path in re.findall(r"(/\S+) \(0x", linked)}
    for name, source in copies.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    for name in ("etc", "root", "tmp", "var/tmp"):
        (folder / name).mkdir(parents=True)
    (folder / "etc/passwd").write_text("root:x:0:0:root:/root:/bin/sh\n")
    (folder / "etc/group").write_text("root:x:0:\n")
    return folder


def _cached(name, make):
    folder = cache_folder() / "tests" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (partial := Path(scratch) / name).mkdir()
            make(partial)
            partial.rename(folder)
    return folder
