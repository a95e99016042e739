"""What a path is for, going by the conventions of Unix systems."""

from __future__ import annotations

import re

_HOME = r"(?:/root|/home/[^/]+)"
_TEMPORARY = re.compile(r"/(?:tmp|var/tmp|dev/shm|run/shm|dev/mqueue|run/user/\d+)(?:/|\Z)")
_CONFIGURATION = re.compile(
    r"/(?:etc|usr/local/etc|var/spool/cron|var/spool/at|var/cron/tabs|var/at/jobs)/"
    r"|(?:/usr/local|/usr)?/lib/(?:systemd/system|sysctl\.d|modules-load\.d|modprobe\.d|sysusers\.d|tmpfiles\.d)/"
    r"|/run/(?:systemd/(?:system|transient|generator[^/]*|network)|sysctl\.d)/"
    r"|/usr/etc/npmrc\Z|/run/.*/(?:stub-)?resolv\.conf\Z"
    rf"|{_HOME}/\.(?:bashrc|profile|bash_profile|bash_logout|curlrc|wgetrc|gitconfig|npmrc|ssh/config)\Z"
    rf"|{_HOME}/\.(?:pip/|config/(?:pip|systemd)/)"
    r"|.*/authorized_keys2?\Z",
    re.DOTALL,
)
_HISTORY = re.compile(r"/\.?[\w.-]*history\Z|/\.(?:lesshst|viminfo|history_\w+)\Z")
_LOG = re.compile(r"\A/(?:var|run)/log/|\.log(?:[.-]\d+)?(?:\.gz)?\Z|/nohup\.out\Z")
_PACKED = re.compile(r"\.(?:gz|xz|bz2|zst|lz4|zip|Z)\Z")
_GENERATION = re.compile(r"(?=((?:[._-]\d|\d{6})[\d._T:-]*?)(\.[A-Za-z]+)?\Z)")
_COPY = re.compile(
    r"(?:[._-](?:bak|bkp|backup|orig|original|old|save|saved|disabled|prev|copy|tmp|rej|sw[op])(?:[._-]?[\dT:_-]*)"
    r"|~|\.\d+\.\d{4}-\d\d-\d\d@[\d:]+~|[.-]\d{4}-?\d\d-?\d\d[\dT:_-]*|\.\d{10})\Z",
    re.IGNORECASE,
)
_DUMP = re.compile(r"\.(?:sql|dump|pgdump|pcap|pcapng)(?:\.(?:gz|bz2|xz|zst))?\Z|/core(?:\.\d+)?\Z")
_ARCHIVE = re.compile(r"\.(?:tar(?:\.\w+)?|tgz|zip|deb|rpm|apk)\Z")
_WITH_KEY = re.compile(r".*\.(?:crt|cer|csr|req|srl|ext|cnf|pub|pem|key)")
_SHARED = re.compile(
    rf"/|{_HOME}|/[^/]+|/usr/(?:local/)?[^/]+|/var/[^/]+|/run/(?:lock|systemd(?:/[^/]+)?)"
    r"|/etc/(?:ssl|pki)(?:/(?:certs|private|tls|tls/certs|tls/private))?|/etc/(?:default|sysconfig|init\.d|alternatives)"
    r"|/(?:etc|usr/lib)/systemd(?:/system)?|/usr/lib/[^/]+-linux-gnu|/usr/local/share/ca-certificates"
)
_CONVENTIONAL_ROOTS = re.compile(
    r"/(?:bin|boot|dev|etc|home|lib\w*|media|mnt|opt|proc|root|run|sbin|srv|sys|tmp|usr|var)"
)
_UNMANAGED = re.compile(r"/(?:root|home|opt|srv|mnt|media|usr/local)(?:/|\Z)")


def is_temporary(path: str) -> bool:
    return bool(_TEMPORARY.match(path))


def is_working_place(path: str) -> bool:
    """Where a shell starts out, and so where things are put without a thought."""
    return is_temporary(path) or bool(re.match(rf"{_HOME}/|/[^/]+\Z", path))


def is_configuration(path: str) -> bool:
    return bool(_CONFIGURATION.match(path))


def is_history(path: str) -> bool:
    return bool(_HISTORY.search(path))


def is_log(path: str) -> bool:
    return bool(_LOG.search(path))


def is_packed(path: str) -> bool:
    return bool(_PACKED.search(path))


def rotated_from(path: str) -> set[str]:
    """The names of which this one could be a generation: `a.log` for `a.log.1.gz` and `a-20260101.log`."""
    name = _PACKED.sub("", path.rpartition("/")[2])
    splits = [(name[: found.start()], found[2] or "") for found in _GENERATION.finditer(name) if found.start()]
    return {stem + ending for stem, extension in splits for ending in ("", extension)}


def original_of(path: str) -> str | None:
    """The file of which `path` looks like a backup or an editor's copy."""
    found = _COPY.search(path)
    if not found or is_log(path):
        return None
    folder, _, name = path[: found.start()].rpartition("/")
    return f"{folder}/{name.removeprefix('.') if '.sw' in found[0] else name}" if name else None


def is_dump(path: str) -> bool:
    return bool(_DUMP.search(path))


def is_archive(path: str) -> bool:
    return bool(_ARCHIVE.search(path))


def goes_with_key(path: str) -> bool:
    """What is made along with a key: its request, its certificate and the like."""
    return bool(_WITH_KEY.fullmatch(path))


def is_shared_folder(path: str) -> bool:
    """A folder that holds the files of many unrelated things, so that naming it says nothing about any of them."""
    if path != "/" and path.count("/") == 1:
        return bool(_CONVENTIONAL_ROOTS.fullmatch(path))
    return path != "/var/www" and bool(_SHARED.fullmatch(path))


def is_unmanaged(path: str) -> bool:
    """A place that distributions' packages keep out of."""
    top = "/" + path.split("/")[1]
    return is_temporary(path) or bool(_UNMANAGED.match(path)) or not _CONVENTIONAL_ROOTS.fullmatch(top)
