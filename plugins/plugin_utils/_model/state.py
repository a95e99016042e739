"""What a node is like apart from its files: one table per kind of state, keyed by the subject's usual name."""

from __future__ import annotations

from typing import Literal, NamedTuple

from pydantic import Field

from .device import Device
from .stored import Record

FIRST_PERSON_UID = 1000


class SecretMark(NamedTuple):
    """A secret without its value."""

    kind: str
    fingerprint: str
    public_key: str | None = None
    within: str = ""
    encrypted: bool = False


class Package(Record):
    """Keyed by name; `pip:name` and `npm:name` for language packages."""

    manager: str
    version: str
    status: Literal["installed", "config-files", "broken"] = "installed"
    source: str | None = None
    """The source package, which siblings share."""
    automatic: bool = False
    held: bool = False
    sideloaded: bool = False
    """Installed from a file and not from a repository."""
    unpacked: float = 0.0
    """A file of the package whose ctime is no later is as the package manager left it."""
    depends: tuple[str, ...] = ()
    """Recommendations and every alternative included."""
    provides: tuple[str, ...] = ()
    displaces: tuple[str, ...] = ()


class Transaction(Record):
    """One run of the package manager. Its log has whole seconds, so both ends are rounded outwards."""

    start: float
    end: float
    packages: tuple[str, ...]
    unverified: bool = False
    """Signature checks were switched off."""
    scripts: str = ""
    """The packages' installation scripts, where the package manager does not keep them as files."""


class Repository(Record):
    """Keyed by URL."""

    files: tuple[str, ...]
    keys: tuple[str, ...] = ()
    signed: bool = True
    answered: bool | None = None
    """None: the package manager has not asked it since it was configured."""


class Service(Record):
    """Keyed by unit name, such as `cron.service` or `logrotate.timer`."""

    manager: str = "systemd"
    state: Literal["running", "exited", "stopped", "failed"] = "stopped"
    enabled: bool = False
    """Something lasting starts it at boot."""
    masked: bool = False
    transient: bool = False
    oneshot: bool = False
    on_demand: bool = False
    """A bus, socket, timer or path starts it when needed."""
    files: tuple[str, ...] = ()
    """Its definition, then drop-ins."""
    links: tuple[str, ...] = ()
    """The links that enable, alias or mask it."""
    needs: tuple[str, ...] = ()
    """Units that it starts."""
    accounts: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """Environment files, and the folders declared for it."""
    ports: tuple[str, ...] = ()

    @property
    def definition(self) -> str:
        """Its unit file, or the init script from which systemd generated that."""
        first = self.files[0] if self.files else ""
        scripts = (it for it in self.paths if it.startswith("/etc/init.d/"))
        return next(scripts, first) if first.startswith("/run/systemd/generator") else first


class Process(Record):
    """Keyed by `pid@start`."""

    pid: int
    parent: int
    name: str
    command: str
    uid: int
    started: float
    program: str | None = None
    folder: str | None = None
    unit: str | None = None
    container: str | None = None
    """The `identity` of the container that it runs in or watches over."""
    open_files: tuple[str, ...] = ()
    secrets: tuple[SecretMark, ...] = ()
    observer: bool = False
    """Part of the chain that ran the probe."""


class Listener(Record):
    """Keyed like `tcp/8080`."""

    addresses: tuple[str, ...]
    public: bool
    """Bound to more than loopback."""
    ephemeral: bool = False
    """In the range from which the kernel picks ports."""
    processes: tuple[str, ...] = ()


class Job(Record):
    """A cron line or an at job, keyed by file and entry. Timers are services."""

    file: str
    user: str
    schedule: str
    command: str


class User(Record):
    uid: int
    gid: int
    home: str
    shell: str
    groups: tuple[str, ...] = ()
    password: str | None = None
    """`locked`, `empty` or a fingerprint of the hash."""
    expires: str = ""


class Group(Record):
    gid: int
    members: tuple[str, ...] | None = None
    """As /etc/group names them, so with the users of a directory service. None: not recorded."""


class SudoRule(Record):
    """Keyed by its text."""

    file: str
    who: tuple[str, ...]


class AuthorizedKey(Record):
    """Keyed by user and the key's SHA256 fingerprint."""

    user: str
    file: str
    options: str = ""


class Authority(Record):
    """A trusted CA, keyed by its certificate's fingerprint."""

    subject: str
    public_key: str
    files: tuple[str, ...] = ()
    """Where it was put in, leaving out generated bundles."""


class Chain(Record):
    """Keyed by `family table chain`. A set or map is a chain whose rules are its elements."""

    syntax: Literal["nft", "iptables", "pf"]
    hook: str | None = None
    policy: str | None = None
    rules: tuple[str, ...] = ()


class Mount(Record):
    """Keyed by mount point."""

    source: str
    type: str
    options: tuple[str, ...]


class Container(Record):
    """Keyed by name."""

    engine: str
    image: str
    running: bool
    restarts: bool = False
    """Its engine starts it at boot."""
    ports: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """Mounted from the node."""
    identity: str = ""


class State(Record):
    packages: dict[str, Package] = Field(default_factory=dict)
    transactions: list[Transaction] = Field(default_factory=list)
    repositories: dict[str, Repository] = Field(default_factory=dict)
    signing_keys: dict[str, str] = Field(default_factory=dict)
    """File or key id, to digest."""
    authorities: dict[str, Authority] = Field(default_factory=dict)
    services: dict[str, Service] = Field(default_factory=dict)
    processes: dict[str, Process] = Field(default_factory=dict)
    listeners: dict[str, Listener] = Field(default_factory=dict)
    jobs: dict[str, Job] = Field(default_factory=dict)
    users: dict[str, User] = Field(default_factory=dict)
    groups: dict[str, Group] = Field(default_factory=dict)
    sudo: dict[str, SudoRule] = Field(default_factory=dict)
    authorized_keys: dict[str, AuthorizedKey] = Field(default_factory=dict)
    sshd: dict[str, str] = Field(default_factory=dict)
    """Effective settings; `keyword (Match ...)` for conditional ones; `error` when sshd refuses its configuration."""
    firewall: dict[str, Chain] = Field(default_factory=dict)
    saved_firewall: dict[str, Chain] | None = None
    """What the next boot would load, where that can be worked out."""
    firewalld: dict[str, Literal["live", "saved"]] = Field(default_factory=dict)
    """`zone port`, for ports that only firewalld's runtime or only its permanent configuration names."""
    network: dict[str, str] = Field(default_factory=dict)
    """`address ...`, `route ...`, `rule ...`, `link ...` and the like, to their further attributes."""
    sysctls: dict[str, str] = Field(default_factory=dict)
    modules: dict[str, str] = Field(default_factory=dict)
    """Loaded modules, to the modules that use them."""
    mounts: dict[str, Mount] = Field(default_factory=dict)
    """Swap space has the type `swap` and is keyed by its file or device."""
    system: dict[str, str] = Field(default_factory=dict)
    """`hostname`, `cmdline`, `resolver`, `selinux`, `selinux <kind> <name>`, `apparmor` and `apparmor <profile>`."""
    saved_system: dict[str, str] | None = None
    """The SELinux booleans and port labels that are saved for the next boot. None: not recorded."""
    live_labels_unread: bool = False
    """The kernel's SELinux port labels could not be read, so `system` has the saved ones."""
    containers: dict[str, Container] = Field(default_factory=dict)
    images: dict[str, str] = Field(default_factory=dict)
    journal_secrets: list[SecretMark] = Field(default_factory=list)
    """Logged since the baseline."""
    logins: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For each server that could be asked, its own logins and the words for their rights."""

    @property
    def zone_ports(self) -> dict[str, Literal["live", "saved"]]:
        """`zone port`, for ports that a firewall with zones has only open or only saved."""
        return self.firewalld

    device: Device | None = None
    """The configuration of a network operating system. Among the kinds that can be unseen it is `config`."""
    environment_secrets: list[SecretMark] = Field(default_factory=list)
    """Of a node that is a container."""
