"""Values whose name says that they are secret: in configuration, environments, JSON, XML, headers and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .archives import Budget
from .keys import wireguard_key
from .model import Secret, Span
from .names import WORDS, Meaning, meaning_of, normalised
from .text import Text, from_base64
from .values import VALUE, Proof, is_harmless, is_unusual, judge, value_of

# Matched in lower case from the telling word onwards, since a pattern that begins with a literal is far quicker.
_TAIL = (
    rb"[a-z]{0,9}+(?>(?:[_-]?(?:base|data|hash|value|\d{1,2}))?)"
    rb"""(?P<joint>\\?["']?\]?[ \t]{0,40}+(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40}+|["'], ?(?=["'])|>%b)"""
)
_SPACE = rb"| is:? |[ \t]{1,40}+"
_MENTIONS = [re.compile(word + _TAIL % (b"" if word in (b"key", b"token") else _SPACE)) for word in WORDS]
_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_.-"
_VALUE = re.compile(VALUE)
_LINE_START = re.compile(
    rb"""[\s#;+*-]*+(?:(?:export|set|option|local|readonly|env|ENV|my|var|let|const)\s+)?[$"']?$"""
)
_LINE_END = re.compile(rb"""["']?[;,]?(?:\s*$|\s+(?:#|;|//))""")
_EXPRESSION = re.compile(rb"[A-Za-z_][\w.:>-]*[(\[]|[A-Za-z_]+(?:(?:\.|->|::)[A-Za-z_]+)+$|[(\[{&*|>\\]")
_AUTHORIZATION = re.compile(rb"""(?i)\\?["']?(?:(basic|bearer|token|apikey)[ \t]+)?([\w.~+/=-]{8,4096}+)""")
# Each setting inside another's value is judged over that whole length again, so their number is bounded.
_ENDLESS = re.compile(rb"""[^\s"']{200,}""")
_MOST_ENDLESS = 1000
_BLOCK = re.compile(rb"[|>][+-]?\r?\n[ \t]+(?!-----)(\S[^\r\n]{0,1023})")
_WIREGUARD = re.compile(rb"""["']?([A-Za-z0-9+/]{43}=)""")


@dataclass(frozen=True)
class _Setting:
    """A name and what follows it. The same words are a setting in one place, and a sentence or code in another."""

    text: Text
    name: bytes
    meaning: Meaning
    before: bytes
    joint: bytes
    position: int

    @property
    def leads(self) -> bool:
        return bool(_LINE_START.match(self.before))

    def ends(self, end: int) -> bool:
        return bool(_LINE_END.match(self.text.after(end)))

    def judge(self, start: int, end: int, value: bytes, proof: Proof = Proof.ANY) -> list[Span]:
        if not self.meaning.could_be(value):
            return []
        return judge(self.text, start, end, value, max(proof, self.meaning.proof), self.meaning.kind)


def assigned_secrets(text: Text, budget: Budget, within: str) -> Iterator[Span]:
    in_manifest = b"kind: Secret" in text.content
    endless = 0
    for pattern in _MENTIONS:
        position = 0
        while mention := pattern.search(text.lower, position):
            head = text.lower[max(0, mention.start() - 60) : mention.start()]
            start = mention.start() - len(head) + len(head.rstrip(_NAME_BYTES))
            name = normalised(text.content[start : mention.start("joint")])
            found = []
            if name.endswith(b"authorization") or name in (b"auth", b"_auth"):
                found = _authorization(text, mention.end())
            elif not (meaning := meaning_of(name)):
                pass
            elif endless >= _MOST_ENDLESS and (value := _ENDLESS.match(text.content, mention.end())):
                budget.skip(within, f"has more than {_MOST_ENDLESS} overlong settings")
                found = [Span(*value.span())]
            else:
                endless += bool(_ENDLESS.match(text.content, mention.end(), mention.end() + 200))
                found = _spans(_Setting(text, name, meaning, text.before(start), mention["joint"], mention.end()))
            yield from map(_decoded, found) if in_manifest else found
            position = min((span.end for span in found if span.end > mention.end()), default=mention.end())


def _spans(setting: _Setting) -> list[Span]:
    text, joint = setting.text, setting.joint
    is_key = setting.name.replace(b"_", b"").endswith((b"privatekey", b"presharedkey"))
    if is_key and (key := _WIREGUARD.match(text.content, setting.position)):
        raw = from_base64(key[1])
        secret = Secret("symmetric_key", raw) if b"shared" in setting.name else wireguard_key(raw)
        return [Span(*key.span(1), secret if len(set(raw)) > 16 else None)]
    if block := _BLOCK.match(text.content, setting.position):
        return setting.judge(*block.span(1), block[1])
    if joint == b">":
        value, closing, _ = text.after(setting.position, 1024).partition(b"</")
        is_element = closing and setting.before.endswith(b"<") and b"<" not in value
        return setting.judge(setting.position, setting.position + len(value), value) if is_element else []
    match = _VALUE.match(text.content, setting.position)
    if not match or (setting.before.endswith(b"/") and b"_" not in setting.name):  # As in `/etc/passwd: ...`.
        return []
    start, end, value = value_of(match)
    if b"," in joint:
        return setting.judge(start, end, value) if setting.before.rstrip(b"'\" ").endswith(b"define(") else []
    if joint.isspace() or joint.startswith(b" is"):
        return _directive(setting, start, end, value, quoted=match["bare"] is None)
    if setting.name == b"pass" and joint.startswith(b":") and text.before(setting.position).endswith(b"PASS" + joint):
        return []  # A test's result.
    if setting.name == b"pwd" and value.startswith(b"/"):
        return []
    if setting.name == b"passwd" and joint.startswith(b":") and not (setting.ends(end) and joint != b":"):
        return []  # The program's messages, the package, and nsswitch.conf.
    if joint == b" :" or (setting.before.endswith(b"$") and joint.startswith(b'"')):
        return []  # A variable of psql, or a shell's comparison.
    if match["bare"] is not None:
        return _bare(setting, start, end, value)
    if value.endswith(b":") or value != value.strip():  # A prompt, or the gap between two strings.
        return []
    sentence = b" " in value and b"phrase" not in setting.name and not setting.leads
    return setting.judge(start, end, value, Proof.NEVER if sentence else Proof.ANY)


def _directive(setting: _Setting, start: int, end: int, value: bytes, *, quoted: bool) -> list[Span]:
    """Only white space follows the name, as in redis.conf, and as in every sentence about passwords."""
    is_word = setting.name in (b"password", b"passwd", b"passphrase", b"pass", b"secret", b"credentials", b"pw")
    if setting.name.startswith(b"_") or not setting.ends(end):  # The first is an option, for commands.py.
        return []
    if setting.leads and setting.joint.isspace() and (quoted or not is_word):
        return setting.judge(start, end, value)
    if setting.name in (b"passwd", b"pass") or not is_unusual(value) or re.match(rb"[a-z_]+=", value):
        return []
    if not (setting.leads or setting.name.endswith(b"password") or setting.joint.startswith(b" is")):
        return []
    value = value.removesuffix(b".")
    return setting.judge(start, end, value, Proof.UNUSUAL)


def _bare(setting: _Setting, start: int, end: int, value: bytes) -> list[Span]:
    text, before = setting.text, setting.before
    if setting.joint.startswith(b"= ") and not setting.leads:  # An empty value, and then the next word.
        return []
    if setting.joint == b"=" and (before.endswith((b"?", b"&", b";", b",")) or re.search(rb"[&;]\w+=", value)):
        separator = re.escape(before[-1:]) + rb"|" if before.endswith((b"&", b";", b",")) else b""
        value = re.split(separator + rb"[&;]\w+=", value)[0]
        end = start + len(value)
    if _EXPRESSION.match(value) and (text.is_code or not re.search(rb"\d", value) or value.endswith(b")")):
        return [Span(start, end)] if value.startswith(b"(") and is_unusual(value.strip(b"()")) else []
    if text.is_code:
        return setting.judge(start, end, value, Proof.RANDOM if b"." not in value else Proof.NEVER)
    if setting.joint == b"=":
        in_call = text.content[end : end + 1] in (b",", b")") and not before.endswith(b",")
        return setting.judge(start, end, value, Proof.UNUSUAL if in_call else Proof.ANY)
    if setting.ends(end):
        if setting.leads:
            return setting.judge(start, end, value)
        return setting.judge(start, end, value, Proof.UNUSUAL) if len(value) >= 6 else []
    if setting.leads and not is_harmless(value):  # A passphrase, or a sentence.
        rest = re.split(rb"\s[#;]", text.after(start, 1024))[0].rstrip()
        whole = setting.judge(start, start + len(rest), rest, Proof.ANY if b"phrase" in setting.name else Proof.NEVER)
        return whole + setting.judge(start, end, value, Proof.UNUSUAL)
    return setting.judge(start, end, value, Proof.UNUSUAL) if is_unusual(value) else []


def _authorization(text: Text, position: int) -> list[Span]:
    """An HTTP header, or Docker's and npm's `auth`, which is a Basic login without the word."""
    if not (match := _AUTHORIZATION.match(text.content, position)):
        return []
    if match[1] and match[1].lower() != b"basic":
        return judge(text, *match.span(2), match[2], Proof.UNUSUAL, "token")
    login = re.fullmatch(rb"[!-9;-~]*:([ -~]+)", from_base64(match[2]).rstrip(b"\n"))
    return (judge(text, *match.span(2), login[1]) or [Span(*match.span(2))]) if login else []


def _decoded(span: Span) -> Span:
    """Kubernetes keeps a Secret's values in base64."""
    if span.secret and len(span.secret.value) % 4 == 0:
        plain = from_base64(span.secret.value).rstrip(b"\n")
        if re.fullmatch(rb"[ -~]{4,}", plain):
            return replace(span, secret=replace(span.secret, value=plain))
    return span
