"""Secrets that a command prints with nothing to mark them. Only the command shows what they are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from .private import words
from .secrets.values import is_harmless, is_random, is_unusual

_GENERATES = re.compile(
    r"(?:(?:head -c ?\d+|tr -\w+ \S+|dd [\w= ]{0,40}if=)[ <]*)?/dev/u?random|openssl[ \t]+rand|pwgen|mkpasswd"
    r"|makepasswd|pwmake|diceware|xkcdpass|\bapg\b|gen(?:key|psk)|--gen-random|uuidgen|random/uuid|\$S?RANDOM|urandom\("
    r"|token_(?:hex|urlsafe|bytes)|\bsecrets\.(?:choice|rand)|random\.choices?\(|uuid4\(|SecureRandom"
    r"|random_?[bB]ytes|gen_random_|date \+%s[^\n;]{0,20}\| *(?:sha|md5)"
)
_PIPELINE = re.compile(rf"""(?:{_GENERATES.pattern})(?:'[^'\n]*'|\([^()\n]*\)|[^\n;&()`]){{0,200}}""")
_SECRET_NAME = r"(?i:pass(?!wd\b)|secret|token|cookie|psk|api_?key|\bpw\b|[._]pw\b|\.key\b)"
_SHOWS = re.compile(rf"\b(?:cat|head|tail|echo|printf|printenv|tee)\b[^\n;|&]{{0,200}}?{_SECRET_NAME}")
_DIGESTS = re.compile(r"\b(?:md5|sha\d+)sum\b|dgst|pubkey|fingerprint")
_LONE_WORD = re.compile(r"(?m)^(?:[\w -]{1,40}[:=] ?)??([^\s:=]{6,200}={0,2})\r?$")
_ENCODED = re.compile(r"(?<![\w+/.~-])(?<!SHA256:)[\w+/-]{6,200}+=*+(?![.~]\w)")
_PRINTED = re.compile(r"""\b(?:echo|printf)\b[^\n]*""")
_VARIABLE = re.compile(r"\$\{\w+\}|\$\w+|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|%s")
_MOST_FILES = 1000
_MOST_MAKERS = 20


class BareSecrets:
    """Follows a generated value into the files that its command wrote, since a later one may print them."""

    def __init__(self) -> None:
        self._makers: dict[str, list[str]] = {}

    def printed_by(self, command: str, written: Iterable[str], output: str) -> Iterator[str]:
        """`written` are the files that the command writes."""
        own = _PIPELINE.findall(command)[:_MOST_MAKERS]
        named = set(re.findall(r"[\w.@+-]+", command)) & self._makers.keys()
        makers = sorted({*own, *(maker for name in named for maker in self._makers[name])})[:_MOST_MAKERS]
        for path in written if makers and len(self._makers) < _MOST_FILES else ():
            if not path.startswith("/dev/"):
                self._makers[path.rpartition("/")[2]] = makers
        yield from _alone(command, output, is_generated=bool(own))
        if makers:
            yield from (word for word in _generated(command, " ".join(makers), output) if word not in command)


def _alone(command: str, output: str, *, is_generated: bool) -> Iterator[str]:
    if not (is_generated or _SHOWS.search(command)):
        return
    is_alone = len(output.split()) == 1 and not _DIGESTS.search(command)
    for word in _LONE_WORD.findall(output):
        value = word.encode(errors="replace")
        if word not in command and not is_harmless(value) and (is_random(value) or (is_alone and is_unusual(value))):
            yield word


def _generated(command: str, maker: str, output: str) -> Iterator[str]:
    """Words that look generated; and where a generator's output may stand, those of a length that it was asked for."""
    sizes = [int(number) for number in re.findall(r"(?<![\d.])\d{1,3}(?![\d.])", maker)]
    sizes += [8] if "pwgen" in maker and max(sizes, default=0) < 4 else []
    lengths = {length for size in sizes if size >= 4 for length in (size, 2 * size, -(-size // 3) * 4) if length >= 6}
    for word in _ENCODED.findall(output):
        looks_it = words.is_like_password(word) and (is_random(word.encode()) or len(word) in lengths)
        is_hex = len(word) in lengths and "hex" in maker and re.fullmatch(r"[0-9a-f]+", word)
        if (looks_it and not re.match(r"[a-z_-]{3,}/", word)) or is_hex:
            yield word
    placed = {*_in_variables_places(command, output), *(output.split() if len(output.split()) == 1 else ())}
    for word in placed | set(re.findall(r"(?m)^(\S{8,200})\r?$", output)):
        # Only some generators make plain words, and `inactive` has as many letters as one of theirs.
        may_be_plain = word in placed and len(word) >= 8 and re.search(r"pwgen|apg|a-z|alpha|lower", maker)
        if len(word) in lengths and not words.is_harmless(word) and (may_be_plain or not words.is_name(word)):
            yield word
    for word in re.findall(r"\S{8,200}", output):  # with punctuation in it
        for bare in {word, word[:-1], word[1:-1], word.partition("=")[2]}:
            if len(bare) in lengths and words.is_like_password(bare) and re.search(r"\w[!#%^&*?]", bare):
                yield bare


def _in_variables_places(command: str, output: str) -> Iterator[str]:
    """What `echo "it is $PW, keep it"` printed between its own words."""
    for printed in _PRINTED.findall(command)[:50]:
        texts = _VARIABLE.split(printed)[:20]
        for before, after in pairwise(texts):
            lead, trail = re.split(r"""["']|\\n|echo """, before)[-1][-20:], re.split(r"""["']|\\n""", after)[0][:5]
            if lead.strip():
                yield from re.findall(re.escape(lead) + r"(\S{6,200}?)" + (re.escape(trail) or r"(?!\S)"), output)
