"""A folder that stands in for a device: a real shell, BusyBox on musl, and scripts in place of the vendor's tools."""

import re
import shutil
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.collect import take_snapshot
from support.busybox import install_busybox
from support.verifier import new_run

_ENTER = """cd "$1" && mount --bind /dev/null dev/null && { [ ! -d proc ] || mount -t proc proc proc; } &&
chroot . /bin/sh -c 'export OBSERVER=$$; exec /bin/sh'; exit"""


class StandIn:
    """It runs in namespaces of its own, so it sees none of the controller's files, processes or networks."""

    def __init__(self, folder, shell, *, linux=True):
        if subprocess.run(["unshare", "-rmnpf", "--mount-proc", "true"]).returncode:
            pytest.skip("A stand-in needs user namespaces")
        self.root, self._folder = folder / "root", folder
        self.write("/dev/null", "")
        install_busybox(self.root / "bin")
        self.install("dash", "/bin/dash")
        (self.root / "bin/sh").unlink()
        (self.root / "bin/sh").symlink_to(shell)
        (self.root / ("proc" if linux else "libexec")).mkdir()
        (self.root / "tmp").mkdir()
        self.write("/etc/passwd", "root:x:0:0:root:/root:/bin/sh\n")
        self.write("/etc/group", "root:x:0:\n")

    def install(self, program, path):
        source = shutil.which(program)
        libraries = re.findall(r"/\S+", subprocess.run(["ldd", source], capture_output=True, text=True).stdout)
        for origin, target in [(source, path), *zip(libraries, libraries, strict=True)]:
            self._place(target).unlink(missing_ok=True)
            shutil.copy(origin, self._place(target))

    def write(self, path, text, mode=0o644):
        if self._place(path).is_symlink():  # or the applet's link would lead it into BusyBox
            self._place(path).unlink()
        self._place(path).write_text(text)
        self._place(path).chmod(mode)

    def _place(self, path):
        place = self.root / path.lstrip("/")
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    def tool(self, name, script):
        self.write(name if name.startswith("/") else f"/usr/bin/{name}", f"#!/bin/sh\n{script}\n", 0o755)

    def prints(self, name, outputs):
        """`outputs` maps patterns for its arguments to text. They are kept where a snapshot does not look."""
        cases = ""
        for number, (pattern, text) in enumerate(outputs.items()):
            kept = f"/var/lib/docker/overlay2/{name.rpartition('/')[2]}{number}"
            self.write(kept, text)
            cases += f"{pattern}) cat {kept};;\n"
        self.tool(name, f'case "$*" in\n{cases}*) echo "unknown arguments: $*" >&2; exit 64;;\nesac')

    def shell(self, script):
        command = ["unshare", "-rmnpf", "sh", "-c", _ENTER, "sh", self.root]
        done = subprocess.run(command, input=script, capture_output=True)
        return done.returncode, done.stdout, done.stderr

    def begin(self, expect):
        self.run = new_run(self._folder / "run", expect)
        return self.look("baseline")

    def look(self, phase):
        take_snapshot(self.shell, self.run, "node1", phase)
        return Snapshot.read(self.run.snapshot_file("node1", phase))

    def judge(self):
        self.after = self.look("after")
        return judge_and_store(self.run)
