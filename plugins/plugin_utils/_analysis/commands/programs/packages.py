"""Package managers."""

from __future__ import annotations

import re
from typing import NamedTuple

from .. import urls
from ..call import Call
from ..options import Options, names
from .registry import handles


class _Manager(NamedTuple):
    valued: str
    installs: str
    removes: str
    queries: str


_APT = _Manager(
    "-o -t -c --option",
    "install reinstall upgrade dist-upgrade full-upgrade build-dep",
    "remove purge autoremove autopurge",
    "list search show policy depends rdepends check",
)
_DNF = _Manager(
    "-x -c -d -e --exclude --repo --enablerepo --disablerepo --setopt --releasever --installroot --repofrompath",
    "install in reinstall localinstall groupinstall upgrade update up downgrade distro-sync swap",
    "remove rm erase autoremove groupremove",
    "list search se info provides whatprovides repolist repoinfo repoquery check-update deplist repos lr",
)
_LANGUAGE = _Manager(
    "-r -i -f -t -c --index-url --extra-index-url --trusted-host --target --prefix --registry --proxy --source",
    "install i add ci",
    "uninstall remove",
    "list ls show freeze view search check index",
)
_MANAGERS = {
    **dict.fromkeys(("apt", "apt-get", "aptitude"), _APT),
    **dict.fromkeys(("dnf", "yum", "microdnf", "tdnf", "zypper"), _DNF),
    **dict.fromkeys(("pip", "pipx", "npm", "gem", "cargo"), _LANGUAGE),
    "apk": _Manager(
        "-X --repository -t --virtual -p --root", "add upgrade fix", "del", "info search list policy version"
    ),
    "opkg": _Manager(
        "-d -f", "install upgrade", "remove", "list list-installed list-upgradable info status files find"
    ),
    "pkg": _Manager(
        "-r -j", "install add upgrade bootstrap", "delete remove autoremove", "info search query which version"
    ),
}
_UNCHECKED = (
    "--allow-unauthenticated --allow-insecure-repositories --force-yes --nogpgcheck --no-gpgchecks --no-gpg-checks"
    " --allow-unsigned-rpm --allow-untrusted --no-check-certificate --force-signature --force-checksum --trusted-host"
    " --nosignature --nodigest --force-bad-verify"
)
_PROXY = re.compile(r"(?i)proxy")


def _note_sources(call: Call, options: Options, target: str) -> None:
    previous = ""
    for word in call.arguments:
        if not _PROXY.search(word.partition("://")[0]) and previous != "--proxy":
            call.urls_in(word)
        previous = word
    settings = [word for word in call.arguments if "=" in word]
    if options.has(_UNCHECKED) or "--strict-ssl=false" in settings or any(map(urls.waives_trust, settings)):
        call.act("bypass_trust", target or call.program)


@handles(*_MANAGERS)
def manager(call: Call) -> None:
    known = _MANAGERS.get(call.program) or _MANAGERS[call.program.rstrip("0123456789.")]
    options = Options(call.arguments, known.valued)
    verb, *packages = options.operands or [""]
    if verb in ("group", "module", "groups") and packages:
        verb, *packages = packages
    _note_sources(call, options, " ".join(packages))
    rehearses = options.has("--simulate --dry-run --assumeno --noaction") or (known is _APT and options.has("-s"))
    if rehearses or verb in names(known.queries) or not verb:
        call.act("read")
    elif verb in names(known.installs):
        call.acts("install_package", packages or options.values("-r") or ["*"])
        call.flow.install(packages)
    elif verb in names(known.removes):
        call.acts("remove_package", packages or ["*"])
    else:
        call.act("run")


@handles("dpkg rpm rpmkeys pacman")
def by_options(call: Call) -> None:
    options = Options(call.arguments, "--qf --queryformat --root -E --eval")
    _note_sources(call, options, " ".join(options.operands))
    queries, installs, removes = {
        "dpkg": (
            "-l -L -s -S -V -c -I -C --list --listfiles --status --search --verify --audit --get-selections"
            " --print-architecture --compare-versions",
            "-i --install",
            "-r -P --remove --purge",
        ),
        "pacman": ("-Q", "-S -U", "-R"),
    }.get(
        call.program, ("-q -V -K -E --query --verify --checksig --eval", "-i -U -F --install --upgrade", "-e --erase")
    )
    if options.has(queries) and not any("%(" in word for word in call.arguments):  # a macro may run a command
        call.act("read")
    elif options.has(installs):
        call.acts("install_package", options.operands)
        call.flow.install(options.operands)
    elif options.has(removes):
        call.acts("remove_package", options.operands)
    else:
        call.act("run")


@handles("add-apt-repository apt-add-repository yum-config-manager apt-key gpg gpg2 helm setup-apkrepos")
def sources(call: Call) -> None:
    options = Options(call.arguments, "-o --output")
    _note_sources(call, options, "")
    if call.program.startswith("gpg") and (output := options.value("-o --output")):
        call.write(output, None)
    call.reads_if(options.verb in ("list", "finger") or options.has("--list"))
