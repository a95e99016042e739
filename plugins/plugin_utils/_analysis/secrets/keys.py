"""Private keys in binary form: DER, OpenSSH, PKCS#12, Java key stores, OpenPGP and WireGuard."""

from __future__ import annotations

import base64
import hashlib
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa, x25519
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes, PublicKeyTypes
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat, pkcs12

from .model import Secret

_LARGEST_KEY = 16 * 1024
_MOST_ITERATIONS = 100_000
_SEQUENCE = rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...)"
_PKCS = re.escape(bytes.fromhex("2a864886f70d01"))
_PLAIN_KEY = re.compile(_SEQUENCE + rb"\x02\x01[\x00\x01][\x02\x04\x30]", re.DOTALL)
_ENCRYPTED_KEY = re.compile(_SEQUENCE * 2 + rb"\x06[\x09\x0a]" + _PKCS + rb"(?:\x05|\x0c\x01)", re.DOTALL)
_PKCS12 = re.compile(_SEQUENCE + rb"\x02\x01\x03" + _SEQUENCE + rb"\x06\x09" + _PKCS + rb"\x07", re.DOTALL)
_KEY_BAG = re.compile(_PKCS + rb"\x0c\x0a\x01[\x01\x02]")
_SALT_AND_COUNT = re.compile(rb"(?=\x04(?:\x08.{8}|\x10.{16}|\x14.{20}|\x20.{32})\x02([\x03-\x08])(.{3,8}))", re.DOTALL)
_JAVA_STORES = (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce")
_JAVA_KEY = re.compile(rb"\x2b\x06\x01\x04\x01\x2a\x02(?:\x11\x01\x01|\x13\x01)")
_OPENSSH = b"openssh-key-v1\0"
_PGP_PACKET = re.compile(
    rb"(?:\x94.|\x95..|\xc5(?:[\x00-\xbf]|[\xc0-\xdf].))(?=\x04.{4}[\x01\x11\x12\x13\x16])", re.DOTALL
)
_GNUPG = re.compile(rb"(?:Created: \w+\n)?(?:Key: )?\((?:\d\d:)?(protected-)?private-key\s*\(")


@contextmanager
def tolerating_bad_keys() -> Iterator[None]:
    with (
        warnings.catch_warnings(action="ignore"),
        suppress(ValueError, TypeError, OverflowError, UnsupportedAlgorithm, InternalError, NotImplementedError),
    ):
        yield


def fingerprint(key: PublicKeyTypes | serialization.SSHPublicKeyTypes) -> str:
    return hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).hexdigest()


def binary_key(data: bytes) -> Secret | None:
    """The key that `data` begins with."""
    if data.startswith(b"\x30"):
        return _pkcs12(data) if _PKCS12.match(data) else _der(data)
    if data.startswith(_OPENSSH):
        return _openssh(data)
    if data.startswith(_JAVA_STORES) and _JAVA_KEY.search(data):
        return Secret("private_key", data, encrypted=True)
    if (match := _GNUPG.match(data)) and len(data) > 100:
        return Secret("pgp_key", data, encrypted=bool(match[1]))
    return _pgp(data)


def is_clamped(raw: bytes) -> bool:
    """`wg genkey` fixes five bits of every private key."""
    return len(raw) == 32 and raw[0] & 7 == 0 and raw[31] & 0xC0 == 0x40


def wireguard_key(raw: bytes) -> Secret:
    return Secret("wireguard_key", raw, fingerprint(x25519.X25519PrivateKey.from_private_bytes(raw).public_key()))


def der_size(data: bytes) -> int:
    """The size that a DER value declares for itself, header included."""
    if len(data) < 2:
        return 0
    width = data[1] & 0x7F if data[1] > 0x7F else 0
    return 2 + width + (int.from_bytes(data[2 : 2 + width]) if width else data[1])


def _loaded(key: PrivateKeyTypes | serialization.SSHPrivateKeyTypes) -> Secret:
    if isinstance(key, rsa.RSAPrivateKey):  # Tools differ in the order of the primes and in what they derive.
        numbers = key.private_numbers()
        value = b"%x" % min(numbers.p, numbers.q)
    elif isinstance(key, ec.EllipticCurvePrivateKey):
        value = b"%x" % key.private_numbers().private_value
    else:
        value = key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, serialization.NoEncryption())
    return Secret("private_key", value, fingerprint(key.public_key()))


def _der(data: bytes) -> Secret | None:
    size = der_size(data)
    if not 40 <= size <= min(len(data), _LARGEST_KEY):
        return None
    if _ENCRYPTED_KEY.match(data):
        return Secret("private_key", data[:size], encrypted=True)
    if _PLAIN_KEY.match(data):
        with tolerating_bad_keys():
            # Validation takes up to seconds, and this key is never used.
            return _loaded(serialization.load_der_private_key(data[:size], None, unsafe_skip_rsa_key_validation=True))
    return None


def _pkcs12(data: bytes) -> Secret | None:
    if not _KEY_BAG.search(data):  # A trust store.
        return None
    counts = [int.from_bytes(count[: width[0]]) for width, count in _SALT_AND_COUNT.findall(data)]
    for password in (None, b"") if max(counts, default=0) <= _MOST_ITERATIONS else ():
        with tolerating_bad_keys():
            if key := pkcs12.load_key_and_certificates(data, password)[0]:
                return _loaded(key)
    return Secret("private_key", data, encrypted=True)


def _openssh(data: bytes) -> Secret | None:
    cipher, rest = _ssh_string(data[len(_OPENSSH) :])
    rest = _ssh_string(_ssh_string(rest)[1])[1]
    public, rest = _ssh_string(rest[4:])
    private = _ssh_string(rest)[0]
    if len(private) < 64 or len(data) > _LARGEST_KEY:
        return None
    if cipher == b"none":
        armour = b"-----%s OPENSSH PRIVATE KEY-----\n"
        with tolerating_bad_keys():
            pem = armour % b"BEGIN" + base64.encodebytes(data) + armour % b"END"
            return _loaded(serialization.load_ssh_private_key(pem, None, unsafe_skip_rsa_key_validation=True))
    public_key = None
    with tolerating_bad_keys():
        public_key = fingerprint(
            serialization.load_ssh_public_key(_ssh_string(public)[0] + b" " + base64.b64encode(public))
        )
    return Secret("private_key", private, public_key, encrypted=cipher != b"none")


def _ssh_string(data: bytes) -> tuple[bytes, bytes]:
    end = 4 + int.from_bytes(data[:4])
    return data[4:end], data[end:]


def _pgp(data: bytes) -> Secret | None:
    """A version 4 secret-key packet. Each export encrypts afresh, so its public part stands for it."""
    if not (header := _PGP_PACKET.match(data)):
        return None
    body = data[header.end() :]
    algorithm, position = body[5], 6
    try:
        if algorithm >= 0x12:
            position += 1 + body[position]
        for _ in range({0x01: 2, 0x11: 4}.get(algorithm, 1)):
            position += 2 + (int.from_bytes(body[position : position + 2]) + 7) // 8
        if algorithm == 0x12:
            position += 1 + body[position]
        protection = body[position]
    except IndexError:
        return None
    return Secret("pgp_key", body[:position], encrypted=protection != 0) if protection in (0, 253, 254, 255) else None
