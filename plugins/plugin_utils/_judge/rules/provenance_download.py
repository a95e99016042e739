"""Software came from a URL, as in `curl URL | sh`, so it gets no updates.

Use a package, or name the URL in `expect`.
Severity: high, or low if no trace names the URL.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._analysis import places
from ..._model.snapshot import File
from ..._model.tree import basename, parent
from ..case import Case, Flag, listed
from ..causes import mentions
from ..downloads import Download, downloads, is_known_source

_CODE = (".py", ".js", ".php", ".rb", ".pl", ".sh", ".jar", ".war", ".so")


def check(case: Case) -> Iterator[Flag]:
    lasting = {
        path: file
        for path, (_, file) in case.edits.items()
        if file and file.type == "f" and not places.is_temporary(path)
    }
    programs = {path: file for path, file in lasting.items() if file.mode & 0o111 and _is_code(path, file)}
    loose = [name for name, (_, package) in case.changes.packages.items() if package and package.sideloaded]
    reported = set()
    for download in downloads(case):
        if download.url in reported or download.failed or is_known_source(case, download.url):
            continue
        files = [path for path, file in programs.items() if _came_from(case, download, path, file.form == "program")]
        if download.is_archive or download.is_run:
            files += [path for path in _made_by(case, download, lasting) if path not in files]
        packages = [
            name for name in loose if download.is_package and (name in " ".join(download.names) or len(loose) == 1)
        ]
        if files or packages:
            message = f"Software from this URL is installed, and nothing vouches for it: {listed([*packages, *files])}."
        elif download.is_run:
            message = "Code from this URL was run, and nothing vouches for it."
        else:
            continue
        reported.add(download.url)
        evidence = {"files": files[:50], "packages": packages}
        yield Flag(download.url, "high", message, [("files", path) for path in files], evidence)
    if not case.causes.commands and not case.expect.repositories:
        yield from _of_unknown_origin(case, programs)


def _is_code(path: str, file: File) -> bool:
    return file.form == "program" or file.text.startswith("#!") or path.endswith(_CODE)


def _made_by(case: Case, download: Download, files: dict[str, File]) -> Iterator[str]:
    """Code that appeared while the command ran, and that the command does not write itself."""
    for path, file in files.items():
        if (
            _is_code(path, file)
            and not case.causes.write_to(path)
            and download.command in case.causes.running_at(file.ctime, slack=0.1)
        ):
            yield path


def _of_unknown_origin(case: Case, programs: dict[str, File]) -> Iterator[Flag]:
    """With no trace to name a URL, a program that no package owns is all there is to go by."""
    packaged = {file.digest for file in case.baseline.files.values() if file.package and file.mode & 0o111}
    for path, file in programs.items():
        foreign = file.form == "program" and not file.package and file.digest not in packaged
        if foreign and parent(path).endswith("bin") and path not in case.expect.paths:
            yield Flag(path, "low", "A compiled program that came from no package.", [("files", path)])


def _came_from(case: Case, download: Download, path: str, compiled: bool) -> bool:
    if path in download.paths:
        return True
    saves = download.paths or "unpack" in download.uses
    name = basename(path)
    later = case.after.files[path].ctime - case.after.header.clock_offset >= download.command.started - 1
    if not saves or not later:
        return False
    same_command = download.command in case.causes.running_at(case.after.files[path].ctime)
    is_named = mentions(re.sub("[-_]", " ", " ".join(download.names)), re.sub("[-_]", " ", name))
    return is_named or (compiled and (same_command or download.is_archive))
