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

Kind = Literal[
    # Programs, by name.
    "wrapper",
    "interpreter",
    "file_tool",
    "scanner",
    "package_manager",
    "login_program",
    "login_server",
    "firewall_tool",
    # Packages.
    "general_package",
    "scheduler_package",
    "policy_tool",
    # Units.
    "login_unit",
    "login_server_unit",
    "scheduler_unit",
    "cron_unit",
    "on_request_unit",
    "protective_unit",
    # Groups.
    "admin_group",
    "root_like_group",
    # Paths.
    "package_script",
    "package_made",
    "configuration",
    "read_by_all",
    "read_by_root",
    "list_of_others",
    "looks_after",
    "never_read",
    "boot_script",
    "boot_loader",
    "boot_image",
    "served",
    "key_store",
    "credential_store",
    "hash_store",
    # Ports.
    "open_port",
    "local_port",
    # Modules.
    "network_module",
    # AppArmor profiles.
    "passing_profile",
    # Words in a name.
    "scratch_word",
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
    """Things of one kind. docs/knowledge.md says what each kind means."""

    kind: Kind
    names: Globs = Field(min_length=1)


class Setting(Entry):
    """A line that should not stay. `reason` says what it does, and goes into the finding."""

    filters = ("files",)

    files: Globs = ("/**",)
    line: Pattern | None = None
    """Searched for in each new line, in any letter case. Without it, the file's being there is the setting."""
    replaces: Pattern | None = None
    """It counts only in the place of such a line."""
    raises: bool = False
    """It counts only where its number is higher than that of the line before it."""
    names_block: bool = False
    """The line says what its block of braces is for, so a removal takes the whole block."""
    effect: Literal["unsafe", "trusting", "debugging", "trial"]
    asked_by: Pattern | None = None
    """Words with which a task asks for it."""
    certain: bool = True
    """False: it often has a fair use, so it is a finding only once the checks have held without it."""
    within: Literal["configuration", "comments", "anything"] = "configuration"
    """`anything` takes in scripts and served pages."""

    @model_validator(mode="after")
    def _is_narrowed(self) -> Self:
        if self.line is None and self.files == ("/**",):
            raise MistakeError("needs `line` or `files`, or every new file would be a finding")
        return self


class Needs(Entry):
    """What something needs although nothing names it, or reads only later."""

    packages: Globs = ()
    units: Globs = ()
    ports: Globs = ()
    mounts: Globs = ()
    """Types of file system, or sources."""
    text: Pattern | None = None
    """Found in the configuration of something needed."""
    paths: Globs = ()
    """What any of the above needs."""
    software: Globs = ()
    """Packages that it needs."""
    services: Globs = ()
    sysctls: Globs = ()


class Active(UserModel):
    file: Text
    text: Text


class Zones(UserModel):
    """A firewall that opens ports by zone, and may have saved other ports than it has open."""

    rule: Text
    """Stands for a `{port}` that is saved for a `{zone}`."""
    shared_if: Text
    """Where this chain exists, all rules are its own but those that name a port or address in a built-in chain."""


class Saves(Entry):
    """How kernel state is brought back at boot."""

    state: StateKind
    commands: Pattern | None = None
    """What a boot script would call."""
    files: Globs = ()
    """Loaded as they stand."""
    related: Globs = ()
    """Further files that may change with the state."""
    units: Globs = ()
    active: Active | None = None
    """The units do nothing unless this file has this text."""
    keeps: Globs = ()
    """Firewall rules that the units restore by themselves."""
    zones: Zones | None = None

    def is_active(self, tree: Tree) -> bool:
        return not self.active or self.active.text in tree.text(self.active.file)


class Serves(Entry):
    line: Pattern
    """Its first group is a folder that a server hands out."""
    here: Pattern | None = None
    """A command line with which a server hands out the folder that it runs in, unless `line` finds another."""

    @model_validator(mode="after")
    def _has_a_group(self) -> Self:
        if not re.compile(self.line).groups:
            raise MistakeError("needs a group in brackets, for the folder", "line")
        return self


class Logins(Entry):
    program: Globs = Field(min_length=1)
    """The server's own. The command runs only where that is installed."""
    command: Text
    """Read-only, and run as root. It prints each login, a tab, and any of `all-rights`, `any-host`, `no-password`."""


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
