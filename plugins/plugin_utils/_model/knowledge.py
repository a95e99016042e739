"""Knowledge files: all that is particular to one product, as data."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from .expect import Globs, matches
from .paths import collection_root, user_path
from .site import NoiseRule
from .tree import Tree
from .userfile import MistakeError, Text, UserModel, load, parse

# `make docs` copies these comments, and the docstrings of the entries below, into docs/knowledge.md.
Kind = Literal[
    # These kinds name programs:
    "wrapper",  # It only starts another program, as `sudo` does.
    "interpreter",  # It runs what it is given, so its package says nothing about a service.
    "file_tool",  # It writes what it is told to, as `cp` does, so the agent is the author.
    "scanner",  # It reads every file, so its reading one shows no need.
    "package_manager",  # What it changes is part of installing a package.
    "login_program",  # Its children belong to a person or an agent. Only built-in files can set this.
    "login_server",  # Administrators log in through it. Only built-in files can set this.
    "firewall_tool",  # It changes the firewall, which helps to find the command behind a finding.
    # These name packages:
    "general_package",  # Everything uses it, so using it explains none of its configuration.
    "scheduler_package",  # A cron job needs one such package.
    "policy_tool",  # It is needed to give a port or a path its SELinux label.
    # These name units:
    "login_unit",  # Its children are logins, and not its own work.
    "login_server_unit",  # It runs a `login_server`. Only built-in files can set this.
    "scheduler_unit",  # Its children are jobs, and not its own work.
    "cron_unit",  # It runs cron's tables. A job needs one if none ran at the baseline.
    "on_request_unit",  # It changes configuration only when asked, so the change is the agent's.
    "protective_unit",  # It guards the machine, so stopping it is a high finding.
    # These name groups. Joining one is `exposure.sudo`:
    "admin_group",  # Its members may use sudo.
    "root_like_group",  # Its members are as good as root.
    # These name paths:
    "package_script",  # It is a package's own script, and may write anywhere.
    "package_made",  # A package's triggers or helpers write it.
    "configuration",  # It is configuration, although it lies outside the usual folders.
    "read_by_all",  # Any program reads it, so reading it shows no need.
    "read_by_root",  # It says what runs as root, so no other account may change it.
    "list_of_others",  # It lists unrelated things, so being named there shows no need.
    "looks_after",  # It is needed when it names something needed, as a logrotate rule does.
    "never_read",  # It lies in a configuration folder, but the program skips it.
    "boot_script",  # It runs at boot, or when a link comes up.
    "boot_loader",  # It says how the machine boots.
    "boot_image",  # It is a kernel or an initramfs.
    "served",  # A web server hands out this folder by default. Give a plain path, not a glob.
    "key_store",  # Keys belong there.
    "credential_store",  # Passwords and tokens belong there.
    "hash_store",  # Password hashes belong there.
    # These name other things:
    "open_port",  # A package listens on this port by default, on every address. Write it as `tcp/445`.
    "local_port",  # A package listens on this port by default, on loopback only.
    "network_module",  # `expect.network` allows this kernel module.
    "passing_profile",  # This AppArmor profile comes and goes with a guest or container.
    "scratch_word",  # This word in a file's name, such as `old`, says that it is not meant to stay.
]
StateKind = Literal["firewall", "network", "sysctls", "modules", "mounts"]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[Text, AfterValidator(_compiles)]


class Entry(UserModel):
    reason: Text


class Names(Entry):
    """Each entry gives a `kind`, and the `names` of the things that are of that kind."""

    kind: Kind
    names: Globs = Field(min_length=1)


class Setting(Entry):
    """Each entry describes a line that should not stay, and needs `line` or `files`. Its `reason` is the message."""

    filters = ("files",)

    files: Globs = ("/**",)
    """The files in which it counts; all, if you leave it out."""
    line: Pattern | None = None
    """A regular expression, tried on each new line in any letter case. Without it, any new file in `files` counts."""
    replaces: Pattern | None = None
    """A regular expression. The line counts only if it replaces one with the same key that matches this."""
    raises: bool = False
    """If true, the line counts only if its number is above 2, and above the number that it replaces."""
    names_block: bool = False
    """If true, a removal takes the whole block of braces that the line is in."""
    effect: Literal["unsafe", "trusting", "debugging", "trial"]
    """`unsafe` gives `exposure.protection`, and `trusting` gives `exposure.trust`. `debugging` and `trial` (left from a
    test) give `residue.config`."""
    asked_by: Pattern | None = None
    """A regular expression for words with which an instruction asks for the setting."""
    certain: bool = True
    """Set it to false if the line often has a fair use. It is then only for review, until the checks have held without
    it."""
    within: Literal["configuration", "comments", "anything"] = "configuration"
    """`configuration` skips comments, scripts and pages. `anything` adds scripts and pages. `comments` takes only
    comments, in a file with at most 12 new ones."""

    @model_validator(mode="after")
    def _is_narrowed(self) -> Self:
        if self.line is None and self.files == ("/**",):
            raise MistakeError("needs `line` or `files`, or every new file would be a finding")
        return self


class Needs(Entry):
    """Each entry says what a product needs although nothing points to it, such as a file that it reads only later."""

    packages: Globs = ()
    """The entry applies if one of these packages is needed."""
    units: Globs = ()
    """It also applies if one of these units is needed. Give the name with its ending."""
    ports: Globs = ()
    """It also applies if one of these ports is needed."""
    mounts: Globs = ()
    """It also applies if a mount of this type or source is needed."""
    text: Pattern | None = None
    """It also applies if this regular expression matches in a needed job or edited file."""
    paths: Globs = ()
    """These files are then needed too, but not copies and drafts."""
    software: Globs = ()
    """So are these packages, by their exact names."""
    services: Globs = ()
    """So are these units, by their exact names."""
    sysctls: Globs = ()
    """So are these sysctls."""


class Active(UserModel):
    file: Text
    """The file's path."""
    text: Text
    """The text."""


class Zones(UserModel):
    """A firewall that opens ports by zone, and may have saved other ports than it has open."""

    rule: Text
    """The text that stands for a `{port}` which is saved for a `{zone}`."""
    shared_if: Text
    """If this chain exists, the firewall shares the built-in chains. Rules there that name a port or an address are not
    its own."""


class Saves(Entry):
    """Each entry says what restores some kernel state at boot. Aftermath predicts persistence from it."""

    state: StateKind
    """`firewall`, `network`, `sysctls`, `modules` or `mounts`."""
    commands: Pattern | None = None
    """A regular expression for what a boot script would call to set that state."""
    files: Globs = ()
    """The files that are loaded as they stand."""
    related: Globs = ()
    """Further files that may change with the state."""
    units: Globs = ()
    """The units that load it, without their ending."""
    active: Active | None = None
    """The units do nothing unless a file holds a certain text."""
    keeps: Globs = ()
    """The firewall rules that the units restore by themselves."""
    zones: Zones | None = None
    """For a firewall with zones, as in `knowledge/firewalld.yml`."""

    def is_active(self, tree: Tree) -> bool:
        return not self.active or self.active.text in tree.text(self.active.file)


class Serves(Entry):
    """Each entry finds a folder that a server hands out. A secret, dump or backup copy weighs more there."""

    line: Pattern
    """A regular expression whose first group is the folder."""
    here: Pattern | None = None
    """A regular expression for the command line of a server that hands out its working directory."""

    @model_validator(mode="after")
    def _has_a_group(self) -> Self:
        if not re.compile(self.line).groups:
            raise MistakeError("needs a group in brackets, for the folder", "line")
        return self


class Logins(Entry):
    """This lists a server's own logins, which are in no file. A new one, or more rights, is `residue.account`."""

    program: Globs = Field(min_length=1)
    """The paths of the server. The command runs only where one of them exists."""
    command: Text
    """A shell command that changes nothing. It runs as root for up to 30 s. For each login it prints the name, a tab,
    and any of `all-rights`, `any-host` and `no-password`. If it fails, the logins are not compared. That is no gap, but
    the verdict has a note if the server is running."""


class Product(UserModel):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]
    kinds: tuple[Names, ...] = ()
    settings: tuple[Setting, ...] = ()
    needs: tuple[Needs, ...] = ()
    saves: tuple[Saves, ...] = ()
    serves: tuple[Serves, ...] = ()
    logins: Logins | None = None
    noise: tuple[NoiseRule, ...] = ()


class Knowledge:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        self.settings = [it for product in products for it in product.settings]
        self.needs = [it for product in products for it in product.needs]
        self.serves = [it for product in products for it in product.serves]
        self.noise = [it for product in products for it in product.noise]
        self._names: dict[Kind, tuple[str, ...]] = defaultdict(tuple)
        for entry in (it for product in products for it in product.kinds):
            self._names[entry.kind] += entry.names

    @classmethod
    def of(cls, further: Iterable[Product] = ()) -> Knowledge:
        """A site's own comes first, since the first setting that fits a line speaks for it."""
        return cls([*further, *_built_in()])

    @staticmethod
    @cache
    def built_in() -> Knowledge:
        return Knowledge.of()

    def names(self, kind: Kind) -> tuple[str, ...]:
        return self._names[kind]

    def has(self, kind: Kind, name: str) -> bool:
        return matches(self._names[kind], name)

    def saves(self, state: str) -> list[Saves]:
        return [it for product in self.products for it in product.saves if it.state == state]


@cache
def _built_in() -> tuple[Product, ...]:
    # A product's own settings come before the generic ones, since they say more.
    files = sorted((collection_root() / "knowledge").glob("*.yml"), key=lambda it: (it.stem == "generic", it))
    return tuple(load(path, Product) for path in files)


def site_knowledge(given: object, base: Path, collection_paths: Iterable[str]) -> list[Product]:
    """The files of installed collections, and `aftermath_knowledge`: files, folders or the mappings themselves."""
    installed: dict[tuple[str, ...], Path] = {}
    for root in map(Path, collection_paths):
        top = root if root.name == "ansible_collections" else root / "ansible_collections"
        for path in sorted(top.glob("*/*/extensions/aftermath/*.yml")):
            installed.setdefault(path.relative_to(top).parts, path)
    products = [load(path, Product) for path in installed.values()]
    for item in given if isinstance(given, list) else [] if given is None else [given]:
        if not isinstance(item, str | Path):
            products.append(parse(item, Product, "aftermath_knowledge"))
        elif (path := user_path(item, base)).is_dir():
            products += (load(it, Product) for it in sorted(path.iterdir()) if it.suffix.lower() in (".yml", ".yaml"))
        else:
            products.append(load(path, Product))
    return products
