import asyncio
import os

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.entries import ensure_entry
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import build, ensure_image, load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.cache import locate
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError

MIRROR = "http://mirror.example/debian"


@pytest.fixture
def define(tmp_path):
    def define(text, name="mine.yml"):
        (tmp_path / name).write_bytes(text.encode())
        return load_definition(name, tmp_path)

    return define


@pytest.mark.parametrize(
    ("name", "suite"), [("debian11", "bullseye"), ("Debian12", "bookworm"), ("debian13", "trixie")]
)
def test_the_shipped_images_hold_what_is_promised(name, suite):
    definition = load_definition(name)
    promised = "systemd openssh-server sudo cron python3 curl openssl nftables iproute2 procps ca-certificates"
    assert definition.suite == suite
    assert set(promised.split()) <= set(definition.packages)


def test_a_definition_adds_to_its_bases(define):
    define("base: debian13\npackages: [frr]\ndisk: 20\nscript: first\n", "router.yml")
    definition = define("\ufeffbase: router.yml\r\npackages: [ufw]\r\nscript: second\r\n")
    assert (definition.suite, definition.disk, definition.scripts) == ("trixie", 20, ("first", "second"))
    assert {"frr", "ufw", "sudo"} <= set(definition.packages)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("base: mine.yml", "leads back"),
        ("base: debain12", "did you mean 'debian12'"),
        ("base: gone.yml", "gone.yml does not exist"),
        ("packages: [frr]", "'suite' or 'base' is required"),
        ("base: debian12\npackges: [frr]", "did you mean 'packages'"),
        ("base: debian12\npackages: ['a; b']", "packages"),
    ],
)
def test_a_bad_definition_is_refused(define, text, complaint):
    with pytest.raises(InputError, match=complaint):
        define(text)


def test_the_digest_follows_what_shapes_the_image(define):
    def digest(extra="", mirror=MIRROR):
        return locate(define(f"base: debian12\n{extra}"), load_mirrors(mirror)).digest

    changes = ["", "suite: trixie", "packages: [frr]", "kernel: linux-image-amd64", "disk: 9", "script: date"]
    assert len({*map(digest, changes), digest(mirror=MIRROR + "2")}) == len(changes) + 1
    assert digest("description: Mine\npackages: [sudo]") == digest()


def test_a_missing_program_is_named_with_its_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "apt-get").symlink_to("/bin/true")
    monkeypatch.setattr(build.programs, "search_path", lambda: str(tmp_path))
    with pytest.raises(InputError, match=r"needs mmdebstrap.*aftermath\.lab\.setup"):
        ensure_image("debian12", load_mirrors(MIRROR))


def test_progress_counts_packages():
    heard = []
    progress = build.Progress(heard.append)
    start = ["I: installing remaining packages inside the chroot...", "0 upgraded, 2 newly installed, 0 to remove"]
    for line in [*start, "Unpacking a", "Unpacking b", "Setting up a", "Setting up b"]:
        progress.read(line)
    assert heard == [f"[4/6] installing the other packages{share}" for share in ("", ": 25%", ": 50%", ": 75%")]


def test_racing_makers_make_an_entry_once(tmp_path):
    made, waited = [], []

    async def make(folder):
        made.append(folder)
        await asyncio.sleep(0.2)
        assert not (tmp_path / "entry").exists()
        (folder / "file").write_text("whole")

    async def race():
        await asyncio.gather(*(ensure_entry(tmp_path / "entry", make, lambda: waited.append(1)) for _ in range(3)))

    asyncio.run(race())
    assert (len(made), len(waited), (tmp_path / "entry/file").read_text()) == (1, 2, "whole")


def test_a_failed_maker_leaves_nothing_and_clears_what_a_killed_one_left(tmp_path):
    (tmp_path / ".other.partial").mkdir()

    async def make(folder):
        (folder / "file").write_text("half")
        raise OSError(28, "No space left on device")

    with pytest.raises(HarnessError, match="No space left"):
        asyncio.run(ensure_entry(tmp_path / "entry", make, print))
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@pytest.mark.parametrize(
    ("restricted", "advice"), [("1\n", "sysctl kernel.apparmor_restrict_unprivileged_userns=0"), ("0\n", "/etc/subuid")]
)
def test_an_ordinary_user_is_told_what_keeps_namespaces_away(tmp_path, monkeypatch, restricted, advice):
    (tmp_path / "unshare").write_text("#!/bin/sh\necho 'unshare: write failed: Operation not permitted' >&2; exit 1")
    (tmp_path / "unshare").chmod(0o755)
    (tmp_path / "sysctl").write_text(restricted)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setattr(build, "_APPARMOR_RESTRICTION", tmp_path / "sysctl")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(InputError, match=f"Operation not permitted.*{advice}"):
        asyncio.run(build.require_namespaces())
