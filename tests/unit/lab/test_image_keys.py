"""Which signatures a build believes: the real mmdebstrap and apt, on a mirror that has a signature and no packages."""

import os
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.keys import DEBIAN_KEYRING
from support.playbook import BIN

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="another trust store needs a mount namespace")

RELEASE = """Suite: {suite}
Date: Sat, 01 Jan 2022 00:00:00 UTC
Architectures: amd64
Components: main
SHA256:
 e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 0 main/binary-amd64/Packages
"""
BUILD = """
import sys
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
ensure_image("debian12", load_mirrors(sys.argv[1]))
"""


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """Its URL, and the key that signed it."""
    folder = tmp_path_factory.mktemp("mirror")

    def gpg(*arguments, text=""):
        command = ["gpg", "--homedir", folder, "--batch", "--passphrase=", *arguments]
        return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout

    gpg("--quick-generate-key", "mirror@example.invalid", "ed25519", "sign")
    for suite in ("bookworm", "bookworm-updates"):
        (folder / f"dists/{suite}/main/binary-amd64").mkdir(parents=True)
        (folder / f"dists/{suite}/main/binary-amd64/Packages").touch()
        (folder / f"dists/{suite}/InRelease").write_bytes(gpg("--clearsign", text=RELEASE.format(suite=suite)))
    key = gpg("--export")
    subprocess.run(["gpgconf", "--homedir", folder, "--kill", "gpg-agent"], check=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", key
        server.shutdown()


def with_key_in(place, key, folder, *command):
    """Run a command on a machine that has this key in that place, and no other key."""
    (folder / "apt").mkdir(exist_ok=True)
    (folder / "debian.gpg").touch()
    (folder / place).write_bytes(key)
    script = f'mount --bind apt /etc/apt/trusted.gpg.d && mount --bind debian.gpg {DEBIAN_KEYRING} && exec "$@"'
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script, "sh", *command],
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(folder)},
        capture_output=True,
        text=True,
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize("place", ["debian.gpg", "apt/company.gpg"])
def test_a_build_trusts_debians_keyring_and_what_apt_trusts(mirror, tmp_path, place):
    url, key = mirror
    said = with_key_in(place, key, tmp_path, sys.executable, "-c", BUILD, url)
    assert "did not find any indices" in said, said  # which mmdebstrap says only after apt has accepted the mirror


def test_a_build_trusts_no_other_key(mirror, tmp_path):
    url, key = mirror
    said = with_key_in("elsewhere.gpg", key, tmp_path, sys.executable, "-c", BUILD, url)
    assert "InputError: The mirror is signed by the key" in said, said


@pytest.mark.parametrize(
    ("place", "path", "row"),
    [
        ("debian.gpg", "", "ok +Mirrors"),
        ("elsewhere.gpg", "", "missing +Mirrors +The mirror is signed by the key .* newer debian-archive-keyring"),
        ("debian.gpg", "/moved", "missing +Mirrors +.*/moved bookworm"),
    ],
    ids=["trusted", "unknown key", "no such mirror"],
)
def test_the_doctor_says_what_a_build_would_meet(mirror, tmp_path, place, path, row):
    url, key = mirror
    (tmp_path / "all.yml").write_text(f"aftermath_mirrors: {url}{path}\naftermath_qemu: {{accelerator: tcg}}")
    said = with_key_in(place, key, tmp_path, BIN / "aftermath", "doctor", "all.yml")
    assert re.search(row, said), said
