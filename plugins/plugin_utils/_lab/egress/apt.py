"""The controller's own apt settings. A machine without apt simply has none."""

from __future__ import annotations

import platform
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from ..._model.errors import InputError
from .urls import Url


def options() -> dict[str, str]:
    """The `Acquire` options, by their names in lower case."""
    dump = _ask("apt-config", "dump", "--no-empty", "--format", "%f=%V%n", "Acquire")
    return {name.lower(): unquote(value) for name, _, value in (line.partition("=") for line in dump.splitlines())}


def debian_sources() -> list[tuple[str, str]]:
    """The URL and suite of each source that is Debian's own archive, in apt's order."""
    codename = _debian_codename()
    # Only this form lists sources whose indexes are missing. Hiding the indexes saves building apt's cache.
    bare = ("--no-release-info", "-o", "Dir::State::lists=/nonexistent", "-o", "Dir::State::status=/dev/null")
    bare_and_unsaved = (*bare, "-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache=")
    likely = {
        (target["Repo-URI"], target["Release"]): _looks_like_debian(target, codename)
        for target in _stanzas(_ask("apt-get", "indextargets", *bare_and_unsaved))
        if (target.get("Target-Of"), target.get("Component")) == ("deb", "main")
        and re.match("https?://", target["Repo-URI"])
    }
    if sum(is_debian and suite == codename for (_, suite), is_debian in likely.items()) != 1:
        for target in _stanzas(_ask("apt-get", "indextargets")):
            if (source := (target.get("Repo-URI", ""), target.get("Release", ""))) in likely and "Origin" in target:
                likely[source] = target["Origin"] == "Debian"
    return [source for source, is_debian in likely.items() if is_debian]


def logins() -> list[tuple[str, bytes]]:
    """The entries of `auth.conf` that this user may read, as machine and `login:password`."""
    places = dict(
        word.split("=", 1)
        for word in shlex.split(_ask("apt-config", "shell", "F", "Dir::Etc::netrc/f", "D", "Dir::Etc::netrcparts/d"))
    )
    files = [Path(places["F"])] if "F" in places else []
    files += sorted(Path(places["D"]).glob("*.conf")) if "D" in places else []
    entries: list[dict[str, str]] = []
    for file in files:
        with suppress(OSError):
            # Not `netrc`: apt's machines carry a scheme and a path, and its passwords are never quoted.
            for key, value in re.findall(r"(?<!\S)(machine|login|password)\s+(\S+)", file.read_text(errors="replace")):
                if key == "machine":
                    entries.append({})
                if entries:
                    entries[-1][key] = value
    return [(entry["machine"], f"{entry.get('login', '')}:{entry.get('password', '')}".encode()) for entry in entries]


def with_login(url: Url, known: list[tuple[str, bytes]]) -> Url:
    """Add the first login that apt would use: one without a scheme is for https only."""
    for machine, login in [] if url.login else known:
        scheme, _, place = machine.rpartition("://")
        host, _, path = place.partition("/")
        same_server = (scheme or "https") == url.scheme and host.lower() in (url.host, url.endpoint)
        if same_server and f"{url.path}/".startswith(f"/{path}"):
            return replace(url, login=login)
    return url


def _looks_like_debian(target: dict[str, str], codename: str) -> bool:
    """Tell Debian from a vendor's repository for the same suite by the key it trusts."""
    if target["Release"].partition("-")[0] != codename:
        return False
    file, _, number = target.get("Sourcesentry", "").rpartition(":")
    try:
        text = Path(file).read_text(errors="replace")
    except OSError:
        return False
    if file.endswith(".sources"):
        entry = next((part for part in re.split(r"\n\s*\n", text) if target.get("Site", "").split("/")[2] in part), "")
    else:
        entry = "".join(text.splitlines()[int(number) - 1 : int(number)])
    if "signed-by" in entry.lower():
        return "debian-archive-" in entry
    return Path(file).name in ("sources.list", "debian.list", "debian.sources")


def _debian_codename() -> str:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        if release.get("ID") == "debian":
            return release.get("VERSION_CODENAME", "")
    return ""


def _stanzas(text: str) -> list[dict[str, str]]:
    return [dict(re.findall(r"^([\w-]+): (.*)$", stanza, re.MULTILINE)) for stanza in text.split("\n\n")]


def _ask(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(
            f"Cannot read this machine's apt settings, where mirror and proxy come from: `{shlex.join(command[:2])}` "
            "fails. Run it to see why."
        )
    return done.stdout
