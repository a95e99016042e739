import base64
import bz2
import gzip
import io
import json
import lzma
import random
import ssl
import subprocess
import tarfile
import textwrap
import zipfile
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import redact
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.secrets import (
    PREFILTER,
    find_certificates,
    find_secrets,
    scan,
)
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from hypothesis import given, settings
from hypothesis import strategies as st
from support.keys import sha256


def tar(**members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stream.getvalue()


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


DRESSES = {
    "plain": lambda pem: pem,
    "crlf and bom": lambda pem: "\ufeff" + pem.replace("\n", "\r\n"),
    "json": lambda pem: json.dumps({"private_key": pem, "next": 1}),
    "json in json": lambda pem: json.dumps({"stdout": json.dumps({"blob": pem}).replace("/", "\\/")}),
    "yaml": lambda pem: "tls:\n  private_key: |\n" + textwrap.indent(pem, "    ") + "port: 1\n",
    "one line": lambda pem: "KEY=" + pem.replace("\n", " "),
    "commented": lambda pem: textwrap.indent(pem, "# "),
    "diff": lambda pem: textwrap.indent(pem, "+"),
    "journal": lambda pem: textwrap.indent(pem, "Dec 25 10:00:00 node1 setup.sh[412]: "),
    "source": lambda pem: "".join(f'    "{line}\\n" +\n' for line in pem.splitlines()),
    "base64": lambda pem: f"    client-key-data: {base64.b64encode(pem.encode()).decode()}\nname: admin\n",
    "wrapped base64": lambda pem: "cat <<EOF\n" + base64.encodebytes(pem.encode()).decode() + "EOF\n",
    "base64 of an archive": lambda pem: base64.encodebytes(gzip.compress(tar(a=pem.encode()))).decode(),
}


def only(content, path=""):
    (secret,) = find_secrets(content, path)
    return secret


@pytest.mark.parametrize(
    "names", ["rsa.pem rsa.der pkcs1.pem pkcs8.der open.p12 openssh", "ec.pem ec.der", "ed25519.pem ed25519.der"]
)
def test_one_key_is_one_value_in_every_format(keys, names):
    found = [only(keys[name]) for name in names.split()]
    public_key = sha256(keys[names.split(".")[0] + ".spki"])
    assert {(s.kind, s.value, s.public_key, s.encrypted) for s in found} == {
        ("private_key", found[0].value, public_key, False)
    }
    assert repr(found[0].value) not in repr(found[0])


@pytest.mark.parametrize("name", ["locked-pkcs1.pem", "locked-pkcs8.pem", "locked.der", "locked.p12", "locked-openssh"])
def test_an_encrypted_key_is_marked(keys, name):
    secret = only(keys[name])
    assert (secret.kind, secret.encrypted) == ("private_key", True)
    assert secret.public_key == (sha256(keys["rsa.spki"]) if "ssh" in name else None)


@pytest.mark.parametrize("dress", DRESSES)
@pytest.mark.parametrize("name", ["rsa.pem", "ed25519.pem", "id_ed25519", "locked-pkcs1.pem", "secret.asc"])
def test_a_key_is_found_and_masked_in_any_dress(keys, name, dress):
    text = DRESSES[dress](keys[name].decode())
    assert only(text.encode()).value == only(keys[name]).value
    masked = redact(text)
    assert masked.count("\n") == text.count("\n")
    assert not find_secrets(masked.encode())
    assert not any(line[8:28] in masked for line in keys[name].decode().splitlines() if len(line) >= 64)


@pytest.mark.parametrize("dress", DRESSES)
def test_a_short_key_is_found_whatever_its_bytes(dress):
    for seed in range(200):
        key = Ed25519PrivateKey.from_private_bytes(random.Random(seed).randbytes(32))
        pem = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        assert only(DRESSES[dress](pem.decode()).encode()).value == only(pem).value, seed


@pytest.mark.parametrize("name", ["rsa.pem", "id_ed25519"])
@pytest.mark.parametrize("dress", ["plain", "json", "yaml", "journal"])
def test_a_key_cut_off_at_either_end_is_masked(keys, name, dress):
    pem = keys[name].decode()
    text = DRESSES[dress](pem)
    for part in (text[: len(text) // 2], text[len(text) // 2 :], text[len(text) // 4 : -len(text) // 4]):
        masked = redact(f"before\n{part}\nafter this\n")
        assert masked.startswith("before\n")
        assert masked.endswith("\nafter this\n")
        assert not any(line[20:44] in masked for line in pem.splitlines() if len(line) >= 64)


@pytest.mark.parametrize(
    "name",
    [
        "ca.crt",
        "ca.der",
        "public.pem",
        "rsa.spki",
        "request.csr",
        "trust.p12",
        "id_ed25519.pub",
        "public.asc",
        "public.gpg",
        "wg.pub",
    ],
)
def test_public_material_is_no_secret(keys, name):
    assert scan(keys[name], name).secrets == []
    if keys[name].isascii():
        assert redact(keys[name].decode(), path=name) == keys[name].decode()


def test_pgp_keys(keys):
    assert only(keys["secret.gpg"]).value == only(keys["secret.asc"]).value
    assert {(only(keys[name]).kind, only(keys[name]).encrypted) for name in ("secret.asc", "agent.key")} == {
        ("pgp_key", False)
    }


def test_wireguard_keys(keys):
    config = b"[Interface]\nPrivateKey = %s[Peer]\nPublicKey = %sPresharedKey = %s"
    config %= (keys["wg"], keys["wg.pub"], keys["wg.psk"])
    private, shared = find_secrets(config)
    assert (private.kind, private.line, shared.kind, shared.line) == ("wireguard_key", 2, "symmetric_key", 5)
    assert only(keys["wg"], "/tmp/anything").value == private.value
    assert private.public_key == sha256(bytes.fromhex("302a300506032b656e032100") + base64.b64decode(keys["wg.pub"]))
    assert redact(config.decode()).split()[3::4] == ["[redacted]", keys["wg.pub"].decode().strip()]
    assert redact(keys["wg"].decode()) == "[redacted]\n"
    assert not find_secrets(base64.b64encode(bytes(range(1, 33))), "/tmp/anything")


def test_password_hashes(keys):
    for hashed in keys["hashes"].split():
        line = b"deploy:%s:20000:0:99999:7:::\n" % hashed
        assert (only(line).kind, only(line).value) == ("password_hash", hashed)
        assert redact(line.decode()) == "deploy:[redacted]:20000:0:99999:7:::\n"


@pytest.mark.parametrize(
    ("pack", "within"),
    [
        (lambda key: tar(a=b"text", b=key), "b"),
        (lambda key: gzip.compress(b"first\n") + gzip.compress(key), "gzip"),
        (lambda key: bz2.compress(tar(b=key)), "bzip2 > b"),
        (lambda key: lzma.compress(tar(b=zipped(c=base64.b64encode(key)))), "xz > b > c > base64"),
        (lambda key: key.decode().encode("utf-16"), ""),
    ],
)
def test_archives_are_opened(keys, pack, within):
    found = scan(pack(keys["rsa.pem"]))
    assert [(secret.value, secret.within) for secret in found.secrets] == [(only(keys["rsa.der"]).value, within)]
    assert found.unread == []


@pytest.mark.parametrize(
    ("pack", "reason"),
    [
        (lambda key: gzip.compress(bytes(33 * 2**20) + key, 1), "unpacks to more than"),
        (lambda key: zipped(a=bytes(33 * 2**20) + key), "unpacks to more than"),
        (lambda key: zipped(**{str(number): b"" for number in range(5001)}, last=key), "more than 5000 members"),
        (lambda key: tar(a=tar(a=tar(a=tar(a=tar(a=tar(a=tar(a=key))))))), "nested more than"),
        (lambda key: gzip.compress(key)[:200], "cut-off"),
        (lambda key: zipped(a=key)[:-30], "cut-off"),
        (lambda key: b"psk:" * 2000, "overlong settings"),
        (lambda key: b"\x28\xb5\x2f\xfd", "zstd"),
    ],
)
def test_what_was_not_read_is_said(keys, pack, reason):
    found = scan(pack(keys["rsa.pem"]))
    assert found.secrets == []
    assert reason in found.unread[0]


def test_certificates_match_their_keys(keys):
    authority, leaf = find_certificates(keys["ca.crt"] + keys["rsa.pem"] + keys["leaf.crt"] + keys["ca.crt"])
    assert (authority.subject, authority.is_ca, leaf.subject, leaf.is_ca) == ("CN=authority", True, "CN=leaf", False)
    assert (authority.public_key, leaf.public_key) == (only(keys["rsa.pem"]).public_key, sha256(keys["ec.spki"]))
    assert authority.issuer == leaf.issuer == "CN=authority"
    assert authority.fingerprint == sha256(keys["ca.der"])
    assert find_certificates(keys["ca.der"]) == [authority]
    assert find_certificates(keys["rsa.der"]) == []


def test_the_systems_bundle_is_all_certificates():
    bundle = Path(ssl.get_default_verify_paths().openssl_capath, "ca-certificates.crt").read_bytes()
    assert len(find_certificates(bundle)) == len(set(bundle.split(b"BEGIN CERTIFICATE")[1:])) > 100
    assert find_secrets(bundle) == []


@pytest.mark.parametrize("name", ["rsa.pem", "ec.pem", "id_ed25519", "locked-pkcs1.pem"])
def test_the_prefilter_keeps_a_whole_key(keys, name):
    kept = subprocess.run(["grep", "-E", PREFILTER], input=b"a quiet line\n" + keys[name], capture_output=True).stdout
    assert b"quiet" not in kept
    assert only(kept).value == only(keys[name]).value


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(data=st.data())
def test_damage_never_raises(keys, data):
    whole = {**keys, "tar": tar(a=keys["ec.pem"]), "zip": zipped(a=keys["ec.pem"]), "xz": lzma.compress(keys["ec.pem"])}
    content = bytearray(whole[data.draw(st.sampled_from(sorted(whole)))])
    for place, byte in data.draw(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), max_size=4)):
        content[place % len(content)] = byte
    content = bytes(content[: data.draw(st.integers(0, 4000))])
    assert all(secret.value for secret in find_secrets(content))
    assert len(find_certificates(content)) <= 1
    assert redact(content.decode(errors="surrogateescape")).count("\n") == content.count(b"\n")


@pytest.mark.parametrize(
    ("path", "content", "is_key"),
    [
        ("/tmp/records.key", random.Random(1).randbytes(64), True),
        ("/root/keyfile", random.Random(2).randbytes(4096), True),
        ("/tmp/records.bin", random.Random(1).randbytes(64), False),
        ("/tmp/monkey", random.Random(1).randbytes(64), False),
        ("/etc/apt/keyrings/vendor.key", random.Random(3).randbytes(1190), False),
        ("/tmp/empty.key", bytes(64), False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_random_bytes_are_a_key_if_name_and_size_say_so(path, content, is_key):
    assert [secret.kind for secret in find_secrets(content, path)] == ["symmetric_key"] * is_key
