"""Rewrite what tree-sitter-bash gets wrong, above all here-documents, into plain redirections that it gets right."""

from __future__ import annotations

import re
from dataclasses import dataclass

HERE_DOCUMENT = "901"
"""The descriptor of a redirection whose target is the number of a document."""
HERE_STRING = "902"

_NEEDED = re.compile(r"<[<>]|\\\n")
_IN_CODE = re.compile(
    r"""\\.|\$'(?>(?:[^'\\]|\\.)*)'?|'[^']*+'?|(?<![^\s;&|(])\#[^\n]*+|\$\{[^{}\n]*+\}|\(\(|["()\n]|<<<|<>"""
    r"""|<<(?P<tabs>-?)[ \t]*+(?P<end>(?>(?:'[^'\n]*+'|"[^"\n]*+"|\\.|[^\s;&|()<>'"\\])+))""",
    re.DOTALL,
)
_IN_QUOTES = re.compile(r'\\.|"|\$\(\(?', re.DOTALL)
_REPLACEMENTS = {"<<<": f" {HERE_STRING}< ", "<>": ">>", "\\\n": ""}


@dataclass(slots=True)
class Document:
    end: str
    strips_tabs: bool
    expands: bool
    body: str = ""


def rewrite(script: str) -> tuple[str, list[Document]]:
    documents: list[Document] = []
    if not _NEEDED.search(script):
        return script, documents
    pieces: list[str] = []
    opened: list[str] = []
    position = filled = 0
    while match := (_IN_QUOTES if opened[-1:] == ['"'] else _IN_CODE).search(script, position):
        token = match[0]
        pieces.append(script[position : match.start()])
        position = match.end()
        if token == '"' and opened[-1:] == ['"']:
            opened.pop()
        elif token in ('"', "(", "$("):
            opened.append(token)
        elif token in ("((", "$(("):
            opened += ["(", "(("]
        elif token == ")":
            del opened[-1:]
        elif token == "\n":
            for document in documents[filled:]:
                position = _fill(document, script, position)
            filled = len(documents)
        elif match.lastgroup == "end" and "((" not in opened[-3:]:  # in arithmetic, it is a shift
            end = re.sub(r"""['"\\]""", "", match["end"])
            token = f" {HERE_DOCUMENT}< d{len(documents)} "
            documents.append(Document(end, bool(match["tabs"]), expands=end == match["end"]))
        pieces.append(_REPLACEMENTS.get(token, token))
    return "".join(pieces) + script[position:], documents


def _fill(document: Document, script: str, position: int) -> int:
    lines = []
    while position < len(script):
        end = script.find("\n", position) + 1 or len(script)
        line = script[position:end].lstrip("\t") if document.strips_tabs else script[position:end]
        position = end
        if line.rstrip("\r\n") == document.end:
            break
        lines.append(line)
    document.body = "".join(lines)
    return position
