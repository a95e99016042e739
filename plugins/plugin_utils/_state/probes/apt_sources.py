"""apt's repositories and signing keys."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple
from urllib.parse import unquote

from ..._analysis.ini import meaningful_lines, paragraphs
from ..._model.state import Repository, State
from ..probe import Look, Probe

_LISTS = "/var/lib/apt/lists/"
_LAX = ("trusted", "allow-insecure", "allow-weak")


class _Source(NamedTuple):
    url: str
    suite: str
    options: dict[str, str]


def _parse(look: Look, state: State) -> None:
    tree = look.tree
    indexes = [unquote(path).removeprefix(_LISTS) for path in tree.glob(f"{_LISTS}*")]
    # Every update makes files here, if only for a moment.
    partial = tree.files.get(f"{_LISTS}partial")
    for path in tree.glob(
        "/etc/apt/sources.list", "/etc/apt/sources.list.d/*.list", "/etc/apt/sources.list.d/*.sources"
    ):
        reader = _deb822 if path.endswith(".sources") else _one_line
        for source in reader(tree.text(path)):
            url = re.sub(r"(?<=://)[^/]*@", "", source.url).rstrip("/")
            stem = re.sub(r"^[\w+]+:(?://)?", "", url).replace("/", "_")
            stem += "_" if source.suite.endswith("/") else f"_dists_{source.suite.replace('/', '_')}_"
            listed = any(index.startswith(stem) for index in indexes)
            asked = partial is not None and partial.ctime > tree.files[path].ctime
            known = state.repositories.get(url) or Repository(files=(), answered=True)
            state.repositories[url] = Repository(
                files=tuple(dict.fromkeys([*known.files, path])),
                keys=tuple(dict.fromkeys([*known.keys, *re.findall(r"(?<![^\s,])/[^\s,]+", _signed_by(source))])),
                signed=known.signed
                and not any(source.options.get(name, "").lower() in ("yes", "true") for name in _LAX),
                answered=known.answered if listed or known.answered is False else False if asked else None,
            )
    for path in tree.glob("/etc/apt/trusted.gpg", "/etc/apt/trusted.gpg.d/*.gpg", "/etc/apt/trusted.gpg.d/*.asc"):
        state.signing_keys[path] = tree.files[path].digest or tree.files[path].target or ""


def _signed_by(source: _Source) -> str:
    value = source.options.get("signed-by", "")
    return "" if "-----" in value else value


def _one_line(text: str) -> Iterator[_Source]:
    for line in meaningful_lines(text):
        if found := re.match(r"deb(?:-src)?\s+(?:\[([^]]*)\]\s*)?(\S+)\s+(\S+)", line):
            yield _Source(found[2], found[3], dict(re.findall(r"([\w-]+)=(\S+)", found[1] or "")))


def _deb822(text: str) -> Iterator[_Source]:
    for paragraph in paragraphs(text):
        fields = {key.lower(): value.strip() for key, value in paragraph.items()}
        if fields.get("enabled", "yes").lower() != "no":
            for url, suite in product(fields.get("uris", "").split(), fields.get("suites", "").split()):
                yield _Source(url, suite, fields)


PROBE = Probe(("repositories", "signing_keys"), _parse)
