"""Programs that make, change and delete files."""

from __future__ import annotations

import posixpath
from itertools import takewhile

from ...places import is_shared_folder
from ..call import Call
from ..effects import Way
from ..options import Options, after, names
from ..scope import absolute
from ..text import Text, is_own, joined
from .registry import handles
from .wrappers import filled

_FIND_FILTERS = "-name -iname -path -ipath -regex -mtime -mmin -atime -ctime -newer -size -empty -user -lname -xtype"
_WAYS: dict[str, Way] = {"mv": "move", "ln": "link"}
# The options that take a value, and the number of operands before the files.
_ATTRIBUTES = {
    "chmod": ("", 1),
    "chown": ("", 1),
    "chgrp": ("", 1),
    "chattr": ("", 1),
    "chflags": ("", 1),
    "chcon": ("-t -u -r -l", 0),
    "setcap": ("", 1),
    "setfacl": ("-m -x -M -X --set", 0),
    "setfattr": ("-n -v -x", 0),
    "restorecon": ("", 0),
    "touch": ("-d -t -r", 0),
    "mkfifo": ("-m", 0),
    "fallocate": ("-l -o", 0),
}


@handles("rm unlink rmdir shred")
def remove(call: Call) -> str:
    options = Options(call.arguments, "-n -s" if call.program == "shred" else "")
    for name in options.operands:
        if call.program == "shred" and not options.has("-u --remove"):
            call.write(name, None)
        else:
            call.delete(name, recursive=options.has("-r -R --recursive"))
            call.findings.lessons[call.scope.file_key("content", call.scope.path(name))] = None
    return ""


@handles("mkdir")
def mkdir(call: Call) -> str:
    options = Options(call.arguments, "-m --mode")
    for name in options.operands:
        call.made_folder(name, fails_if_present=not options.has("-p --parents"))
    return ""


@handles("mktemp")
def mktemp(call: Call) -> str:
    template = Options(call.arguments, "-p --suffix").verb
    call.act("write_file", template or "/tmp/tmp.XXXXXXXXXX", own=True)
    return Text("$(mktemp)", known=False, own=True)


@handles("cp mv install ln")
def copy(call: Call) -> str:
    options = Options(call.arguments, "-t --target-directory -S --suffix -m -o -g --mode --owner --group")
    sources, folder = options.operands, options.value("-t --target-directory")
    if call.program == "install" and options.has("-d --directory"):
        for name in sources:
            call.made_folder(name)
        return ""
    destination = folder or joined(sources[-1:])
    sources = sources if folder else sources[:-1]
    into = folder or len(sources) > 1 or destination.endswith(("/", ".", ".d")) or is_shared_folder(destination)
    for source in sources:
        path = posixpath.join(destination, posixpath.basename(source.rstrip("/"))) if into else destination
        moves_foreign = call.program == "mv" and not call.owns_path(call.scope.path(source))
        origin = call.flow.read(source)
        if options.has("-b --backup"):
            call.flow.send(call.flow.read(path), path + (options.value("-S --suffix") or "~"))
        call.write(path, call.content(source))
        call.flow.send(origin, path, _WAYS.get(call.program, "copy"))
        if call.program == "mv":
            call.delete(source, recursive=False)
        if moves_foreign:  # putting a thing aside does not make it one's own
            call.disown(call.scope.path(path))
    return ""


@handles(*_ATTRIBUTES)
def change_attributes(call: Call) -> str:
    valued, skipped = _ATTRIBUTES[call.program]
    operands = Options(call.arguments, valued).operands
    for name in operands[skipped:] or operands:
        path = call.scope.path(name)
        call.act("write_file", path, own=call.owns_path(path))
    return ""


@handles("truncate vi vim nano ed")
def rewrite(call: Call) -> None:
    if call.program != "truncate":
        call.opaque(f"a session of {call.program}")
    for name in Options(call.arguments, "-s --size -r -c").operands:
        call.write(name, None)


@handles("dd")
def dd(call: Call) -> str | None:
    settings = {word.partition("=")[0]: after(word, "=") for word in call.arguments}
    content = None if settings.keys() & {"count", "skip", "seek"} else call.content(settings.get("if", "-"))
    origin = call.flow.read(settings.get("if", "-"))
    call.act("read")
    if "of" in settings:
        call.write(settings["of"], content)
    call.flow.send(origin, settings.get("of", "-"))
    return "" if "of" in settings else content


@handles("tar bsdtar")
def tar(call: Call) -> None:
    first = joined(call.arguments[:1])
    arguments = call.arguments if first.startswith("-") else [f"-{first}", *call.arguments[1:]]
    options = Options(arguments, "-f --file -C --directory -T -X -I --exclude")
    archive = options.value("-f --file") or "-"
    if options.has("--to-command --checkpoint-action"):
        call.opaque("a command that tar runs")
    if options.has("-x --extract") and not options.has("-O"):
        folder = call.scope.path(options.value("-C --directory") or ".")
        call.act("write_file", folder, own=call.owns_path(folder))
        # By convention, an archive holds one folder of its own name.
        stem = posixpath.basename(archive).partition(".tar")[0].removesuffix(".tgz")
        if archive != "-" and not options.has("--strip-components"):
            call.claim_folder(posixpath.join(folder, stem))
        _unpack(call, archive, folder, stem)
    elif options.has("-c -r -u --create --append --update --delete") and archive != "-":
        call.write(archive, None)
    else:
        call.reads_if(not options.has("--remove-files"))
    if options.has("-c -r -u --create --append --update"):
        base = options.value("-C --directory") or ""
        call.flow.send([call.flow.packed(posixpath.join(base, name)) for name in options.operands], archive)


def _unpack(call: Call, archive: str, folder: str, stem: str) -> None:
    call.flow.use("unpack", archive)
    # Not all that lies in a shared folder came from the archive.
    shared = is_shared_folder(absolute(call.scope.path(folder)))
    if not shared or archive != "-":
        call.flow.send(call.flow.read(archive), posixpath.join(folder, stem) if shared else folder, "unpack")


@handles("unzip")
def unzip(call: Call) -> None:
    options = Options(call.arguments, "-d -P")
    if options.has("-l -t -p"):
        call.act("read")
        return
    folder = options.value("-d") or "."
    call.made_folder(folder)
    _unpack(call, options.verb, folder, posixpath.basename(options.verb).removesuffix(".zip"))


@handles("find")
def find(call: Call) -> str | None:
    arguments = [word for word in call.arguments if word not in ("-L", "-H", "-P")]
    roots = [call.scope.path(root) for root in [*takewhile(lambda word: word[:1] not in "-(!", arguments)] or ["."]]
    selects = not names(_FIND_FILTERS).isdisjoint(arguments)
    kinds = {arguments[index + 1] for index, word in enumerate(arguments[:-1]) if word == "-type"}
    call.act("read")
    rest = iter(arguments)
    for word in rest:
        if word == "-delete":
            for root in roots:
                call.delete(root, recursive="d" in kinds or not selects)
        elif word in ("-exec", "-execdir", "-ok", "-okdir"):
            command = list(takewhile(lambda word: word not in (";", "+"), rest))
            for root in roots:
                call.run(filled(call, command, "{}", _something_in(root)))
        elif word in ("-fprint", "-fprint0", "-fprintf", "-fls"):
            call.write(next(rest, ""), None)
    return _something_in(roots[0]) if len(roots) == 1 and "-printf" not in arguments else None


def _something_in(folder: str) -> str:
    return Text(posixpath.join(folder, "*"), known=False, own=is_own(folder))


@handles("crontab")
def crontab(call: Call) -> None:
    options = Options(call.arguments, "-u")
    path = f"/var/spool/cron/crontabs/{options.value('-u') or 'root'}"
    call.reads_if(options.has("-l"), "delete_file" if options.has("-r") else "write_file", path)
