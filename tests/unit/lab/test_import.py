"""Definitions of imported images, and their way from a server to a disk."""

import asyncio
import bz2
import gzip
import hashlib
import json
import lzma
import random
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import importing, load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.cache import locate
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.disk import make_disk
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.download import obtain
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.settings import QemuSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import images

DISK = bytes(510) + b"\x55\xaa" + random.Random(1).randbytes(2**17 - 512) + bytes(2**21)
DIGEST = hashlib.sha256(DISK).hexdigest()
MIRRORS = "http://mirror.example/debian"
PUBLISHED = ["openwrt", "opnsense", "ubuntu1604", "ubuntu2404", "almalinux9", "centos-stream10", "alpine"]
OWN_FILE = ["vyos", "sonic", "rhel7", "rhel9", "rhel10"]


class Vendor(BaseHTTPRequestHandler):
    """Also a proxy, since it reads only the end of a request's target."""

    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((self.path, self.headers["Range"]))
        content = server.files.get(name, b"")
        start = int(self.headers["Range"][6:-1]) if self.headers["Range"] and server.ranges else 0
        self.send_response(302 if name == "latest" else 206 if start else 200 if content else 404)
        self.send_header("Location", "disk.img")
        self.send_header("Content-Length", str(len(content) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.end_headers()
        self.wfile.write(content[start : server.cuts.pop(0) if server.cuts else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def vendor(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Vendor) as server:
        server.files, server.requests, server.cuts, server.ranges = {"disk.img": DISK}, [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def define(tmp_path):
    def define(text, name="mine.yml"):
        (tmp_path / name).write_text(text)
        return load_definition(name, tmp_path)

    return define


@pytest.fixture
def fetch(vendor, define, monkeypatch):
    for asking in ("options", "logins"):  # apt is slow to ask
        monkeypatch.setattr(f"{load_egress.__module__.rpartition('.')[0]}.apt.{asking}", dict)

    def fetch(name="disk.img", checksum=DIGEST, report=lambda _: None, upstream="direct"):
        definition = define(f"url: {vendor.url}/{name}\nchecksum: sha256:{checksum}")
        return asyncio.run(obtain(definition, load_egress({"upstream": upstream, "no_proxy": []}), report)).read_bytes()

    return fetch


def test_a_download_follows_a_redirect_shows_progress_and_is_kept(vendor, fetch):
    heard = []
    assert fetch("latest", report=heard.append) == DISK
    assert "downloaded 2 MiB (100%)" in heard
    assert fetch() == DISK
    assert [path for path, _ in vendor.requests] == ["/latest", "/disk.img"]


def test_a_download_goes_by_the_company_proxy(vendor, fetch):
    assert fetch(upstream=vendor.url) == DISK
    assert vendor.requests == [(f"{vendor.url}/disk.img", None)]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_goes_on_in_this_run_and_the_next(vendor, fetch, ranges):
    vendor.cuts, vendor.ranges = [1000, 5000, 5000, 5000, 5000], ranges
    with pytest.raises(HarnessError, match="next try goes on"):
        fetch()
    assert fetch() == DISK
    assert [asked for _, asked in vendor.requests] == [None, "bytes=1000-", *["bytes=5000-"] * 4]


@pytest.mark.parametrize(
    "listing",
    [
        f"{'0' * 64}  old-disk.img\n{DIGEST} *disk.img\r\n",
        f"# disk.img: 9 bytes\nSHA256 (disk.img.sig) = {'0' * 64}\nSHA256 (disk.img) = {DIGEST.upper()}\n",
        f"{DIGEST}\n",
    ],
    ids=["gnu", "bsd", "bare"],
)
def test_the_digest_comes_from_the_vendors_list(vendor, fetch, listing):
    vendor.files["SUMS"] = listing.encode()
    assert fetch(checksum=f"{vendor.url}/SUMS") == DISK


def test_a_wrong_or_missing_file_is_refused_and_not_kept(vendor, fetch, tmp_path):
    vendor.files["SUMS"] = f"{DIGEST}  other.img\n".encode()
    with pytest.raises(InputError, match=f"has the sha256 {DIGEST}, not 0000"):
        fetch(checksum="0" * 64)
    with pytest.raises(InputError, match=r"lists no sha256 for disk\.img"):
        fetch(checksum=f"{vendor.url}/SUMS")
    with pytest.raises(InputError, match=r"gone\.img answers 404.*`base: mine`"):
        fetch("gone.img?token=hush")
    assert not any(path.stat().st_size for path in tmp_path.glob("cache/*/downloads/*"))


def qemu_img(*words):
    return subprocess.run(["qemu-img", *words], check=True, capture_output=True).stdout


@pytest.fixture
def unpack(define, tmp_path):
    def unpack(content, more=""):
        (tmp_path / "a, file").write_bytes(content)
        return make_disk(define(f"file: a, file\n{more}"), tmp_path / "a, file", tmp_path)

    return unpack


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        lambda it: gzip.compress(it) + b"signature",
        lambda it: bz2.compress(it[:9]) + bz2.compress(it[9:]),
        lzma.compress,
    ],
    ids=["plain", "gzip with a trailer", "bzip2 in two streams", "xz"],
)
def test_a_packed_disk_comes_out_the_same(unpack, pack, tmp_path):
    assert unpack(pack(DISK)) is None
    (tmp_path / "raw").write_bytes(DISK)
    assert b"identical" in qemu_img("compare", "-F", "raw", tmp_path / "root.qcow2", tmp_path / "raw")


def test_a_qcow2_grows_and_an_iso_gets_an_empty_disk(unpack, tmp_path):
    def gibibytes():
        return json.loads(qemu_img("info", "--output=json", tmp_path / "root.qcow2"))["virtual-size"] / 2**30

    qemu_img("create", "-f", "qcow2", tmp_path / "given", "3G")
    for wanted, got in ((2, 3), (4, 4)):
        unpack((tmp_path / "given").read_bytes(), f"disk: {wanted}")
        assert gibibytes() == got
    iso = DISK[:0x8001] + b"CD001"
    assert unpack(iso, "console: [{expect: login}]").read_bytes() == iso
    assert gibibytes() == 8
    with pytest.raises(InputError, match="needs a 'console' dialogue"):
        unpack(iso)


@pytest.mark.parametrize("option", ["backing_fmt=raw,backing_file", "data_file"])
def test_a_qcow2_that_names_another_file_is_refused(unpack, tmp_path, option):
    (tmp_path / "other").write_bytes(DISK)
    qemu_img("create", "-f", "qcow2", "-o", f"{option}={tmp_path / 'other'}", tmp_path / "given", "1M")
    with pytest.raises(InputError, match="names a backing or data file"):
        unpack(gzip.compress((tmp_path / "given").read_bytes()))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(b"<html>Log in</html>", "is neither"), (b"", "is neither"), (gzip.compress(DISK)[:999], "cut off")],
    ids=["web page", "empty", "cut off"],
)
def test_what_is_no_disk_is_refused(unpack, content, complaint):
    with pytest.raises(InputError, match=complaint):
        unpack(content)


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_image_is_checked_by_its_vendors_list(name):
    definition = load_definition(name)
    assert definition.checksum.partition(":")[2].startswith(definition.url.rpartition("/")[0])
    assert locate(definition, load_mirrors(MIRRORS)).imported


@pytest.mark.parametrize("name", OWN_FILE)
def test_the_others_ask_for_the_users_file(name, define):
    with pytest.raises(InputError, match=f"`base: {name}` and `file: PATH`"):
        locate(load_definition(name), load_mirrors(MIRRORS))
    assert (
        locate(define(f"base: {name}\nfile: mine.yml"), load_mirrors(MIRRORS)).imported == load_definition(name).guest
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("url: http://example.com/a.img", "needs a 'checksum'"),
        ("base: openwrt\nurl: http://example.com/a.img", "needs a 'checksum'"),
        ("file: a\nchecksum: md5:00", "sha256: or sha512:"),
        ("file: a\nchecksum: sha256:00", "64 hexadecimal digits"),
        ("file: a\nurl: http://example.com/a.img", "not both"),
        ("base: debian12\nfirmware: uefi", "'firmware' is for imported images"),
        ("base: alpine\npackages: [frr]", "'packages' is for built images"),
        ("container: ubi9\nscript: dnf install perl", "'script' does not go with 'container'"),
        ("base: debian12\ncontainer: ubi9", "'suite' does not go with 'container'"),
        ("container: --all", "neither an image's name nor a path"),
        ("file: a\nmirrors: https://me:hush@example.com", "no login"),
        ("file: a\nconsole: [{expect: '('}]", "not a regular expression"),
        ("file: a\nconsole: [{expect: '$'}]", "matches even an empty screen"),
        ("file: a\nconsole: [{expect: a, send: '{{ kye }}'}]", "did you mean 'key'"),
    ],
)
def test_a_bad_definition_is_refused(define, text, complaint):
    with pytest.raises(InputError, match=complaint):
        define(text)


def test_credentials_are_required_and_shape_no_digest(define, monkeypatch):
    definition = define("base: rhel9\nfile: mine.yml\nenv: ACTIVATION_KEY\nscript: register")
    monkeypatch.delenv("ACTIVATION_KEY", raising=False)
    before = locate(definition, load_mirrors(MIRRORS))
    with pytest.raises(InputError, match="needs the environment variable ACTIVATION_KEY"):
        importing.check(definition, QemuSettings())
    monkeypatch.setenv("ACTIVATION_KEY", "hush")
    assert locate(definition, load_mirrors(MIRRORS)) == before


def test_an_image_raises_its_nodes_sizes_and_needs_qemu():
    spec = LabSpec(nodes={"a": {"image": "sonic"}, "b": {"image": "openwrt"}, "c": {}})
    images.fit(spec)
    assert [(node.memory, node.cpus) for node in spec.nodes.values()] == [(4096, 2), (512, 1), (512, 1)]
    with pytest.raises(InputError, match="needs the qemu provider"):
        images.fit(spec.model_copy(update={"provider": "podman"}))


def test_qemu_refuses_a_containers_image(define):
    spec = LabSpec(nodes={"a": {"image": str(define("container: registry.example/ubi9-init:latest").path)}})
    with pytest.raises(InputError, match=r"no kernel for qemu to boot. Set aftermath_provider to podman"):
        images.fit(spec)
