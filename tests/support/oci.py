"""Archives of OCI images, as `docker save` writes them. Nothing comes from a registry."""

import hashlib
import io
import json
import subprocess
import tarfile

from support.containers import debian_root

_UNUSED = ("boot", "usr/lib/modules", "usr/share/doc", "usr/share/locale", "usr/share/man", "var/cache/apt/*.bin")


def layer(path, files):
    """`files` has each path's text. One that starts with `#!` can be run, and `-> TARGET` is a link."""
    with tarfile.open(path, "w") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            if text.startswith("-> "):
                entry.type, entry.linkname, text = tarfile.SYMTYPE, text[3:], ""
            entry.size, entry.mode = len(text), 0o755 if text.startswith("#!") else 0o644
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def debian_layer(path):
    """Debian 12 without a kernel and, like RHEL, without systemd-networkd."""
    left_out = [*(f"./{it}" for it in _UNUSED), "*systemd-networkd*", "*org.freedesktop.network1*"]
    subprocess.run(["tar", "-C", debian_root(), *(f"--exclude={it}" for it in left_out), "-cf", path, "."], check=True)
    return path


def write_archive(path, layers, *, tag="localhost/aftermath-test:never", architecture="amd64"):
    digests = []
    with tarfile.open(path, "w") as archive:

        def add(name, document):
            (entry := tarfile.TarInfo(name)).size = len(content := json.dumps(document).encode())
            archive.addfile(entry, io.BytesIO(content))

        for part in layers:
            archive.add(part, part.name)
            with part.open("rb") as stream:
                digests.append(f"sha256:{hashlib.file_digest(stream, 'sha256').hexdigest()}")
        # As in many an image that is made for Molecule.
        settings = {"User": "1000", "Cmd": ["/bin/false"], "Volumes": {"/sys/fs/cgroup": {}, "/tmp": {}}}
        root = {"type": "layers", "diff_ids": digests}
        add("config.json", {"architecture": architecture, "os": "linux", "config": settings, "rootfs": root})
        add("manifest.json", [{"Config": "config.json", "RepoTags": [tag], "Layers": [it.name for it in layers]}])
    return path
