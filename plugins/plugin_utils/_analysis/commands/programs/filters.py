"""Programs that pass text on, through which a script may travel."""

from __future__ import annotations

import base64
import re
import zlib

from .. import limits
from ..call import Call
from ..options import Options
from ..text import PENDING, concatenated, decoded, encoded, is_known
from .registry import handles

_SUBSTITUTION = re.compile(r"s([^\w\s\\])((?>(?:\\.|(?!\1).)*))\1((?>(?:\\.|(?!\1).)*))\1([gIipmM\d]*+)")
_SED_ADDRESS = re.compile(r"/(?>(?:\\.|[^/\n])*)/I?")
_SED_PRINTING = re.compile(r"[\s\d,;$!{}+~=pPdDqQnNgGhHxlz]*+")
_SED_BACKUP = re.compile(r"(?:-[Ernsuz]*+i|--in-place=)(.+)")
_AWK_EFFECT = re.compile(r"\bsystem\s*\(|\|&?\s*getline|\bprintf?\b[^;{}|\n]{0,300}+\|(?!\|)|@load")
_AWK_WRITE = re.compile(r"\bprintf?\b[^;{}>\n]{0,300}+>")
_AWK_STRING = re.compile(r'"(?>(?:\\.|[^"\\])*)"?')


@handles("cat")
def cat(call: Call) -> str | None:
    call.act("read")
    names = Options(call.arguments).operands or ["-"]
    contents = [call.content(name) for name in names]
    call.flow.send(source for name in names for source in call.flow.read(name))
    call.findings.spend(characters=sum(len(content) for content in contents if content))
    return concatenated(contents)


@handles("tee")
def tee(call: Call) -> str | None:
    options = Options(call.arguments)
    call.act("read")
    for name in options.operands:
        call.write(name, call.stdin, append=options.has("-a --append"))
        call.flow.send([it for it in call.scope.piped if it.kind == "url" or not options.has("-a --append")], name)
    call.flow.send(call.scope.piped)
    return call.stdin


@handles("base64 b64decode")
def from_base64(call: Call) -> str | None:
    options = Options(call.arguments, "-w --wrap")
    call.act("read")
    call.flow.send(source for source in call.flow.read(options.verb or "-") if source.kind == "url")
    content = call.content(options.verb or "-")
    if content is None or not is_known(content):
        return content if content is PENDING else None
    call.findings.spend(characters=len(content))
    try:
        if options.has("-d -D --decode") or call.program == "b64decode":
            return decoded(base64.b64decode(encoded(content) + b"=="))
        return base64.b64encode(encoded(content)).decode()
    except ValueError:
        return None


@handles("gzip gunzip zcat")
def gzip(call: Call) -> str | None:
    options = Options(call.arguments)
    unpacks = call.program != "gzip" or options.has("-d --decompress")
    if options.operands and call.program != "zcat" and not options.has("-c --stdout -t -l"):
        for name in options.operands:
            origin = call.flow.read(name)
            call.write(name, None)
            if unpacks:
                call.flow.send(origin, name.removesuffix(".gz"), "unpack")
            else:
                call.flow.send(origin, f"{name}.gz", "pack")
        return None
    call.act("read")
    origin = call.flow.read(options.verb or "-")
    call.flow.send(
        it._replace(kind="packed") if it.kind == "file" else it for it in origin if it.kind == "url" or not unpacks
    )
    content = call.content(options.verb or "-")
    if not content:
        return content
    try:
        unpacker = zlib.decompressobj(wbits=31)
        unpacked = unpacker.decompress(encoded(content), limits.INPUT_BYTES)
    except (zlib.error, ValueError):
        return None
    call.findings.spend(characters=len(unpacked))
    return decoded(unpacked) if unpacker.eof else None


@handles("sed")
def sed(call: Call) -> None:
    arguments = [
        "-i" if word.startswith("-i") or _SED_BACKUP.fullmatch(word) else word for word in call.arguments if word
    ]
    options = Options(arguments, "-e --expression -f --file")
    scripts, files = options.values("-e --expression"), options.operands
    if not scripts and not options.has("-f --file"):
        scripts, files = files[:1], files[1:]
    script = "\n".join(scripts)
    if len(script) > 10_000:
        script = "e"  # not looked into, so taken to run commands
    rest = _SED_ADDRESS.sub("", _SUBSTITUTION.sub(lambda match: ";", script))
    if options.has("-f --file") or re.search(r"(?:^|[;{\d$])\s*e(?:\s|;|$)", rest.partition("\\")[0]):
        call.opaque("a sed script that may run commands")
    if not options.has("-i --in-place"):
        call.reads_if(_SED_PRINTING.fullmatch(rest))
        return
    added = "\n".join([*(match[3] for match in _SUBSTITUTION.finditer(script)), rest]).replace("\\/", "/")
    suffix = next((found[1] for word in call.arguments if (found := _SED_BACKUP.fullmatch(word))), "")
    for name in files:
        if suffix:
            call.flow.send(call.flow.read(name), name + suffix)
        call.write(name, None, append=True)
        call.configures(call.scope.path(name), added)


@handles("awk gawk mawk nawk")
def awk(call: Call) -> None:
    options = Options(call.arguments, "-F -v -f -i")
    code = _AWK_STRING.sub('""', options.verb)
    if options.has("-f") or _AWK_EFFECT.search(code):
        call.opaque("an awk program that may run commands")
    elif options.has("-i"):
        for name in options.operands[1:]:
            call.write(name, None)
    else:
        call.reads_if(not _AWK_WRITE.search(code))


@handles("sort")
def sort(call: Call) -> None:
    output = Options(call.arguments, "-o --output -k -t").value("-o --output")
    call.write(output, None) if output else call.act("read")


@handles("uniq xxd")
def with_output_operand(call: Call) -> None:
    operands = Options(call.arguments, "-f -s -w -l -c -g" if call.program == "xxd" else "-f -s -w").operands
    call.write(operands[1], None) if operands[1:] else call.act("read")
