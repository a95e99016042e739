"""Values whose name says that they are secret: in configuration, environments, JSON, XML, headers and code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .keys import wireguard_key
from .model import Secret, Span
from .text import Text, from_base64
from .values import VALUE, Proof, is_unusual, judge, value_of

WORDS = (b"pass", b"pw", b"secret", b"token", b"key", b"psk", b"auth", b"credential")

# Matched in lower case from the telling word onwards, since a pattern that begins with a literal is far quicker.
_TAIL = (
    rb"""[a-z]{0,6}+(?:[_-]?(?:base|data|hash|value|\d{1,2}))?+(?P<joint>\\?["']?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:))"""
    rb"""[ \t]{0,40}+|["'], ?(?=["'])|>|[ \t]{1,40}+)"""
)
_MENTIONS = [re.compile(word + _TAIL) for word in WORDS]
_NAME_BEFORE = re.compile(rb"[\w.-]*")
_VALUE = re.compile(VALUE)

_SUFFIX = rb"(?:_?(?:base|data|hash|value|\d{1,2}))?$"
_PASSWORD = re.compile(
    rb"(?:pass_?(?:word|wd|phrase)|(?:_|^db|require|ssh|smtp|bind|root|admin|store|auth)(?:pass|pwd?)|masterauth|rediscli_auth)"
    + _SUFFIX
)
_SECRET = re.compile(
    rb"(?:secret|secret_?(?:access_?)?key|pre_?shared_?key|psk|^pass|^pwd?|passkey|credentials?)" + _SUFFIX
)
_TOKEN = re.compile(
    rb"(?:token|(?:api|access|auth|account|app|client|master|private|priv|encryption|encrypt|signing|license|admin)_?key)"
    + _SUFFIX
)
_NOT_A_SECRET = re.compile(
    rb"(?:proxy|cgi|wsgi|grpc|memcached|first|second|render|num|ask|no)_?pass(?:wd|word)?$|nopasswd|chpasswd"
    rb"|(?:^|_)(?:use|has|is|ask|need|no|show|prompt|check|enable|allow|permit|update|existing|max|min)_"
    rb"|(?:page|next|continuation|sync|cancel|client_request|idempotency|public_?key)_?token"
)
_LINE_START = re.compile(rb"""[\s#;+-]*+(?:(?:export|set|option|local|readonly|env|ENV|my|var|let|const)\s+)?[$"']?$""")
_LINE_END = re.compile(rb"""["']?[;,]?(?:\s*$|\s+(?:#|;|//))""")
_EXPRESSION = re.compile(rb"[A-Za-z_][\w.:>-]*[(\[]|[A-Za-z_]+(?:(?:\.|->|::)[A-Za-z_]+)+$|[(\[{&*|>\\]")
_SCHEME = re.compile(rb"(?i)(basic|bearer|token|apikey)[ \t]+([\w.~+/=-]{8,4096}+)")
_BLOCK = re.compile(rb"[|>][+-]?\r?\n[ \t]+(?!-----)(\S[^\r\n]{0,1023})")
_WIREGUARD = re.compile(rb"""["']?([A-Za-z0-9+/]{43}=)""")


def assigned_secrets(text: Text) -> Iterator[Span]:
    in_manifest = b"kind: Secret" in text.content
    for pattern in _MENTIONS:
        for mention in pattern.finditer(text.lower):
            joint = mention["joint"]
            # Prose mentions these words all the time, so cut it off before the costly part.
            if joint.isspace() and mention[0].startswith((b"key", b"auth ", b"token", b"credential")):
                continue
            head = text.content[max(0, mention.start() - 60) : mention.start()]
            start = mention.start() - _length_of_name(head)
            name = re.sub(rb"(?<=[a-z])(?=[A-Z])|[.-]", b"_", text.content[start : mention.start("joint")]).lower()
            for span in _assigned(text, name, start, joint, mention.end()):
                yield _decoded(span) if in_manifest else span


def _length_of_name(head: bytes) -> int:
    match = _NAME_BEFORE.match(head[::-1])
    return match.end() if match else 0


def _assigned(text: Text, name: bytes, start: int, joint: bytes, position: int) -> list[Span]:
    if name.endswith(b"authorization") or name in (b"auth", b"_auth"):
        return _authorization(text, position)
    if name.endswith((b"private_key", b"privatekey", b"preshared_key")) and (
        key := _WIREGUARD.match(text.content, position)
    ):
        raw = from_base64(key[1])
        secret = Secret("symmetric_key", raw) if b"preshared" in name else wireguard_key(raw)
        return [Span(*key.span(1), secret if len(set(raw)) > 16 and b"xample" not in key[1] else None)]
    if _PASSWORD.search(name):
        kind, proof = "password", Proof.ANY
    elif _SECRET.search(name):
        kind, proof = "password", Proof.UNUSUAL
    elif _TOKEN.search(name):
        kind, proof = "token", Proof.RANDOM
    elif name == b"key" or name.endswith(b"_key"):
        kind, proof = "token", Proof.NEVER
    else:
        return []
    if _NOT_A_SECRET.search(name) or not (match := _VALUE.match(text.content, position)):
        return []
    if block := _BLOCK.match(text.content, position):
        return judge(text, *block.span(1), block[1], proof, kind) if proof is not Proof.NEVER else []
    spans = _by_shape(text, match, name, text.before(start), joint, kind, proof)
    if kind == "token":  # Parsers have tokens and maps have keys, so a plain word here is not even suspect.
        least = 16 if proof is Proof.NEVER else 0
        spans = [span for span in spans if span.end - span.start >= least and b"pub" not in name]
        spans = [span for span in spans if span.secret or _could_be_token(text.content[span.start : span.end], name)]
    return spans


def _could_be_token(value: bytes, name: bytes) -> bool:
    if name.endswith((b"token", b"api_key", b"apikey")) and name != b"token":
        return True
    return is_unusual(value) and not re.search(rb"^(?:ssh|ecdsa)-|\.[a-z]{3}$", value)


def _by_shape(
    text: Text, match: re.Match[bytes], name: bytes, before: bytes, joint: bytes, kind: str, proof: Proof
) -> list[Span]:
    """The same words are a setting in one place, and a sentence or an expression in another."""
    start, end, value = value_of(match)
    bare = match["bare"] is not None
    leads, ends = bool(_LINE_START.match(before)), bool(_LINE_END.match(text.after(end)))
    if joint == b">":
        value, closing, _ = text.after(match.start(), 1024).partition(b"</")
        is_element = closing and before.endswith(b"<") and b"<" not in value
        return judge(text, match.start(), match.start() + len(value), value, proof, kind) if is_element else []
    if b"," in joint:
        return judge(text, start, end, value, proof, kind) if before.rstrip(b"'\" ").endswith(b"define(") else []
    if name.startswith(b"_") and joint.isspace():
        return []  # An option: see commands.py.
    if before.endswith(b"/") and (joint != b"=" and not name.endswith(b"_token")) and b"_" not in name:
        return []  # A path, as in `/etc/passwd: ...`.
    if joint.isspace():
        if not ends or not (leads or name != b"pass" and is_unusual(value)):
            return []
        proof = _at_least(proof, Proof.ANY if leads and name not in (b"password", b"passwd") else Proof.UNUSUAL)
        if (
            proof is not Proof.ANY
            and not is_unusual(value)
            and not (leads and before.strip() != b"#" and name in (b"password", b"secret"))
        ):
            return []
    if not bare:
        if value.endswith((b": ", b":")) or value != value.strip():  # A prompt, or the gap between two strings.
            return []
        sentence = value.count(b" ") > 0 and b"phrase" not in name
        return judge(
            text, start, end, value, _at_least(proof, Proof.NEVER if sentence and not leads else Proof.ANY), kind
        )
    if joint == b"=" and before.endswith((b"?", b"&", b";", b",")):  # One of several parameters.
        value = re.split(re.escape(b"&" if before.endswith(b"?") else before[-1:]), value)[0]
        end = start + len(value)
    if _EXPRESSION.match(value) and (text.is_code or not re.search(rb"\d", value) or value.endswith(b")")):
        return []
    if text.is_code:
        proof = _at_least(proof, Proof.RANDOM)
    elif joint == b"=":
        in_call = text.content[end : end + 1] in (b",", b")")
        proof = _at_least(proof, Proof.UNUSUAL if in_call or not (leads or _name_is_upper(text, match)) else Proof.ANY)
    elif leads and not ends:  # A passphrase, or a sentence.
        rest = re.split(rb"\s[#;]", text.after(start, 1024))[0].rstrip()
        return judge(text, start, start + len(rest), rest, Proof.ANY if b"phrase" in name else Proof.NEVER, kind)
    elif not leads:
        if not is_unusual(value) and not (ends and kind == "password" and len(value) >= 6):
            return []
        proof = _at_least(proof, Proof.UNUSUAL)
    return judge(text, start, end, value, proof, kind)


def _name_is_upper(text: Text, match: re.Match[bytes]) -> bool:
    return text.content[match.start() - 4 : match.start()].isupper()


def _at_least(proof: Proof, other: Proof) -> Proof:
    return max(proof, other, key=lambda member: member.value)


def _authorization(text: Text, position: int) -> list[Span]:
    """An HTTP header, or Docker's and npm's `auth`, which is a Basic login without the word."""
    position += len(text.content[position : position + 2]) - len(text.content[position : position + 2].lstrip(b"\\\"'"))
    scheme = _SCHEME.match(text.content, position)
    if scheme and scheme[1].lower() != b"basic":
        return judge(text, *scheme.span(2), scheme[2], Proof.UNUSUAL, "token")
    encoded = re.compile(rb"[A-Za-z0-9+/]{8,4096}+={0,2}").match(text.content, scheme.start(2) if scheme else position)
    login = re.fullmatch(rb"[!-9;-~]*:([ -~]+)", from_base64(encoded[0]).rstrip(b"\n")) if encoded else None
    return judge(text, *encoded.span(), login[1]) or [Span(*encoded.span())] if encoded and login else []


def _decoded(span: Span) -> Span:
    """Kubernetes keeps a Secret's values in base64."""
    if span.secret and len(span.secret.value) % 4 == 0:
        plain = from_base64(span.secret.value).rstrip(b"\n")
        if re.fullmatch(rb"[ -~]{4,}", plain):
            return Span(span.start, span.end, Secret(span.secret.kind, plain))
    return span
