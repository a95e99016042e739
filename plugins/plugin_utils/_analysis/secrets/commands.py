"""Passwords on command lines and in SQL, as histories, logs, units and process lists show them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .model import Span
from .text import Text
from .values import VALUE, Proof, judge, value_of

# The arguments between a program and its option. Bounded, so that a long line costs linear time.
_ARGUMENTS = rb"""(?:[ \t]++(?:"[^"\n]{0,300}+"|'[^'\n]{0,300}+'|[^\s|;&]{1,300}+)){0,24}?[ \t]++"""
_WORD = rb"[^\s-]\S{0,200}+[ \t]++"
_OPTIONS = rb"(?>(?:-\S{1,40}+[ \t]++){0,6})"
_NO_OPTION = rb"(?![-<>|&])"
_ECHO = rb"""\b(?:echo|printf)[ \t]++(?:-[ne]{1,2}[ \t]++|['"]%s(?:\\n)?['"][ \t]++)?"""
# The same word names the server's folders and its account, which other programs take as arguments.
_MYSQL_PROGRAMS = rb"(?<!/(?:etc|lib|log|run)/)(?:mysql[a-z_]{0,20}|mariadb[a-z-]{0,20}|mariabackup)"
_NOT_OF_FIND = rb"(?!(?:rint[0f]?|rune|erm|ath)(?!\S))"
_PIPE = rb"[ \t]*+\|[ \t]*+(?:sudo[ \t]++)?"


def _option(programs: bytes, option: bytes) -> bytes:
    return rb"\b(?:" + programs + rb")" + _ARGUMENTS + rb"(?:" + option + rb")" + _NO_OPTION + VALUE


# The words that pick a line, the pattern, and what separates a user's name from the password in its value.
_FORMS: list[tuple[bytes, bytes, bytes]] = [
    (b"mysql maria", _option(_MYSQL_PROGRAMS, rb"-p" + _NOT_OF_FIND), b""),
    (b"pass", _option(rb"mysqladmin|mariadb-admin", rb"password[ \t]+"), b""),
    (b"pass", rb"\bsshpass[ \t]+-p[ \t]*" + VALUE, b""),
    (b"-cli", _option(rb"redis-cli|valkey-cli", rb"(?:-a|--pass|(?i:auth)|requirepass)[ \t]+"), b""),
    (b"curl", _option(rb"curl", rb"(?:-[a-zA-Z]{0,5}[uU][ \t]*|--(?:proxy-)?user[ \t=]+)"), b":"),
    (b"etcdctl", _option(rb"etcdctl", rb"(?:--user[ \t=]+|user add )"), b":"),
    (b"ldap", _option(rb"ldap(?:search|add|modify|delete|passwd|whoami)", rb"-w[ \t]*"), b""),
    (b"pass", _option(rb"slappasswd|ldappasswd", rb"-s[ \t]+"), b""),
    (
        b"login mongo",
        _option(rb"(?:docker|podman|helm registry|oc|az) login|mongo(?:sh|dump|restore)?", rb"-p[ \t]+"),
        b"",
    ),
    (b"mosquitto ipmitool zip", _option(rb"mosquitto_[ps]ub|ipmitool|zip|unzip", rb"-P[ \t]+"), b""),
    (b"key", _option(rb"ssh-keygen", rb"-[NP][ \t]+"), b""),
    (b"smbclient", _option(rb"smbclient", rb"-U[ \t]*"), b"%"),
    (b"openssl", _option(rb"openssl (?:enc|aes-[\w-]{1,20})", rb"-k[ \t]+"), b""),
    (b"pass", rb"\bopenssl passwd[ \t]+(?>(?:-salt \S+ |-(?!in\b)\w+ ){0,4})" + _NO_OPTION + VALUE, b""),
    (b"pass", rb"""-pass(?:in|out|word)?[ \t]+(?=["']?pass:)""" + VALUE, b":"),
    (
        b"pass",
        rb"\b(?:htpasswd|mosquitto_passwd)(?= (?:-\w+ )*-\w*b) +"
        + _OPTIONS
        + _WORD
        + rb"(?:"
        + _WORD
        + rb"(?![<>|&]\s|[<>|&]{2}))?"
        + VALUE,
        b"",
    ),
    (
        b"rabbitmqctl",
        _option(rb"rabbitmqctl", rb"(?:add_user|change_password|authenticate_user) +(?:-- +)?" + _WORD),
        b"",
    ),
    (b"pass", _ECHO + VALUE + _PIPE + rb"chpasswd", b":"),
    (b"pass", rb"""\bprintf ['"][\w.-]{1,64}:%s(?:\\n)?['"] """ + VALUE + _PIPE + rb"chpasswd", b""),
    (b"useradd usermod", _option(rb"useradd|usermod", rb"-p[ \t]+"), b""),
    (b"pass", rb"\bchpasswd[ \t]*<<<[ \t]*" + VALUE, b":"),
    (
        b"pass sudo",
        _ECHO + VALUE + _PIPE + rb"(?:sudo -S|(?:smb)?passwd\b|cryptsetup|[^|\n]{0,200}--password-stdin)",
        b"",
    ),
    (
        b"pass secret",
        _ECHO
        + VALUE
        + rb"[ \t]*(?:>|\| *(?:sudo )?tee)[ \t]*[\w./~-]{0,200}(?:pass(?:word|wd|phrase)?|secret)(?:\.txt)?(?![\w./-])",
        b"",
    ),
    (b"pass", rb"/[\w-]{0,40}pass[\w-]{0,20}[ \t]+password[ \t]+" + VALUE, b""),  # debconf
]
_COMPILED = [(words.split(), re.compile(pattern), separator) for words, pattern, separator in _FORMS]
WORDS = sorted({word for words, _, _ in _COMPILED for word in words} | {b"identified", b"token"})

_LONG_OPTION = re.compile(
    rb"-(?<![^\s\"']-)(?:-(?!no-|disabled?-|ask-|with|use-|skip-|show-|prompt-)(?:[a-z]{1,20}-){0,3}(?:password|passphrase|requirepass|masterauth|(token|secret))"
    rb"|(?:src|dest|new)?(?:store|key)pass)[ \t]+" + _NO_OPTION + VALUE
)
_GAP = rb"(?:\s|\\040)"
# The quote may itself be quoted for a shell: \' or '' or '\'' or '"'"'.
_SQL = re.compile(
    rb"(?i)(?<![a-z_])(?:identified(?:%b+(?:with|via)%b+\w+)?%b+by%b*|password(?:%b+for%b+\S{1,100}%b*=)?%b*\(?)"
    % ((_GAP,) * 8)
    + rb"""E?(?P<quote>'"'"'|'\\''|\\?['"]|'')(?P<value>(?>(?:[^'"\\\n]|\\[^'"\n]|''(?=\w)){1,256}))(?P=quote)"""
)
_STATEMENT = re.compile(
    rb"(?i)identified|(?:create|alter)(?:\s|\\040)+(?:user|role)|set(?:\s|\\040)+password|\b(?:with|login|encrypted)\b"
)
_PGPASS_LINE = re.compile(rb"[^:]+:(?:\d+|\*):")
_HEREDOC = re.compile(rb"chpasswd[ \t]*<<-?[ \t]*['\"]?\w+['\"]?\r?\n((?:[\w.-]+:[^\n]+\n){1,100})")


def typed_secrets(text: Text) -> Iterator[Span]:
    for words, pattern, separator in _COMPILED:
        for match in text.matches(pattern, words):
            start, end, value = value_of(match)
            if separator:
                user, _, value = value.partition(separator)
                start += len(user) + 1
            elif b"\\n" in value:  # Typed twice for `passwd`.
                value = value.partition(b"\\n")[0]
            if not _PGPASS_LINE.match(value):
                yield from judge(text, start, end, value.removesuffix(b"\\n"))
    for match in text.matches(_LONG_OPTION, (b"pass", b"token", b"secret", b"auth")):
        start, end, value = value_of(match)
        # Help texts have `--password PASSWORD  Sets the ...` and `the --password option`.
        if not re.fullmatch(rb"[A-Z_]+|options?|flag|is|to|and|or|for|argument|[A-Z][a-z]+", value):
            explained = not text.before(match.start()).strip() or text.before(match.start()).endswith(b", ")
            proof = Proof.UNUSUAL if match[1] or explained else Proof.ANY
            yield from judge(text, start, end, value, proof, "token" if match[1] == b"token" else "password")
    for match in text.matches(_SQL, (b"pass", b"identified")):
        if match["value"] == match["value"].strip() and (b" " not in match["value"] or _is_sql(text, match)):
            proof = Proof.ANY if _is_sql(text, match) else Proof.RANDOM
            if proof is Proof.ANY or match[0][8:9] in b" (":
                yield from judge(text, *match.span("value"), match["value"].replace(b"''", b"'"), proof)
    for heredoc in _HEREDOC.finditer(text.content):
        for match in re.compile(rb":([^\r\n]+)").finditer(text.content, *heredoc.span(1)):
            yield from judge(text, *match.span(1), match[1])


def _is_sql(text: Text, match: re.Match[bytes]) -> bool:
    statement = text.content[max(0, match.start() - 120) : match.start("quote")]
    return match[0][8:9] not in b"'\"" and bool(_STATEMENT.search(statement))
