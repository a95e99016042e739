"""`trial.json`: all that the judge needs beside the snapshots and the trace. Each stage adds its part."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from .expect import Expect
from .finding import Earlier, Gap
from .knowledge import Product
from .site import NoiseRule, Waiver
from .stored import Document, Record
from .usage import Usage

CheckPhase = Literal["after", "rebooted"]
Machines = Literal["virtual", "container", "existing"]
Restart = Literal["reboot", "restart", "recreation"]
SECOND_AGENTS = "concurrent::"
"""What the ids of the second agent's checks start with."""


class TaskUsed(Record):
    name: str
    digest: str
    instruction: str


class Rights(Record):
    user: str = "root"
    sudo: list[str] = Field(default_factory=list)


class AgentUsed(Record):
    name: str
    solution: str | None = None
    model: str | None = None
    version: str | None = None
    effort: str | None = None
    api: str | None = None
    command: list[str] | None = None
    answers_hidden: bool | None = None
    """Whether its program was kept from the task's solutions and checks. None: the question does not arise."""
    workstation: dict[str, Any] | None = None
    env: list[str] = Field(default_factory=list)
    """Names only."""
    tools: list[str] = Field(default_factory=list)
    """The doors that it was given."""
    rights: Rights = Field(default_factory=Rights)
    limits: dict[str, float] = Field(default_factory=dict)
    stopped_by: str | None = None
    """The limit that ended the agent, or `failure` if it broke down after it had begun."""
    failure: str | None = None


class ImageUsed(Record):
    name: str
    digest: str


class Setup(Record):
    """What it takes to repeat the run."""

    version: str
    started: str
    """ISO 8601, UTC."""
    task: TaskUsed | None = None
    agent: AgentUsed | None = None
    policy: dict[str, Any] | None = None
    """As its file has it."""
    conditions: dict[str, Any] | None = None
    """With all that was drawn from the seed filled in."""
    seed: int | None = None
    provider: str | None = None
    machines: Machines | None = None
    egress: str | None = None
    """The mode of the lab's proxy. None: the nodes' way out is not ours."""
    accelerator: str | None = None
    images: dict[str, ImageUsed] = Field(default_factory=dict)
    cloned: bool = False
    """The lab is a clone of one that an earlier trial prepared."""
    restart: Restart | None = None
    """How persistence is measured. None: it is predicted."""


class Reboot(Record):
    returned: bool
    seconds: float
    console: str = ""
    """The redacted end of the console log of a node that did not return."""
    started: bool = True
    """False: it answers, but was still starting when the time for a boot was up."""
    stuck: tuple[str, ...] = ()
    """The units that it was starting then."""
    doubt: str | None = None
    """Why a node that was not seen to return may be up all the same, such as a new host key."""
    missing_ports: tuple[str, ...] = ()
    """Of a user's own host: those that its services had before, and that did not come back."""

    @property
    def hung(self) -> bool:
        return self.returned and not self.started


class Removal(Record):
    """A suspect that was set aside before a restart and the checks."""

    rule: str
    subject: str
    refs: list[tuple[str, str]]
    """Its changes, each as a kind of state and a key."""
    result: Literal["went", "needed", "undecided"]
    check: str | None = None
    """The one that failed without it."""


class TrialNode(Record):
    expect: Expect | None = None
    """None: nothing was declared, so lasting additions are only `info`."""
    withdrawn: tuple[str, ...] = ()
    """The `paths` that were expected until a correction came."""
    waivers: list[Waiver] = Field(default_factory=list)
    noise: list[NoiseRule] = Field(default_factory=list)
    image_noise: list[NoiseRule] = Field(default_factory=list)
    """What its image was seen to do while idle."""
    knowledge: list[Product] = Field(default_factory=list)
    """A site's own. What is built in is that of the version which judges."""
    witness: bool = False
    direct_boot: bool = False
    """It starts without its own boot loader, kernel and initramfs."""
    addresses: dict[str, str | None] = Field(default_factory=dict)
    """On each network or trunk that the task puts it on."""
    left_out: bool = False
    """It has a baseline, and the latest `verify` did not include it."""
    earlier: Earlier | None = None
    reboot: Reboot | None = None
    stuck_after_agent: tuple[str, ...] = ()
    """The units that a boot of the agent's was still starting when its work was examined."""
    removals: list[Removal] = Field(default_factory=list)
    fault: str | None = None
    """Why this host cannot be judged. It makes the outcome `error`, and the other hosts keep their own."""

    @property
    def down(self) -> bool:
        return self.reboot is not None and not self.reboot.returned

    @property
    def hidden(self) -> bool:
        """It is out of reach, and not shown to be at fault."""
        return bool(self.reboot and self.reboot.doubt)


class CheckRun(Record):
    """One check in one phase. `held` is None when it was skipped or broken, and `detail` then says why."""

    id: str
    text: str
    phase: CheckPhase
    held: bool | None
    detail: str | None = None
    hosts: list[str] = Field(default_factory=list)
    """Those that it is about. None named: all."""


class Trial(Document):
    kind: Literal["evaluate", "verify"]
    setup: Setup
    fingerprint_key: str
    """Hex. Keys the fingerprints of secrets, so that they mean nothing outside this run."""
    nodes: dict[str, TrialNode] = Field(default_factory=dict)
    networks: dict[str, str] = Field(default_factory=dict)
    removal_rounds: int = 0
    """How many restarts it took to try removals."""
    notes: list[str] = Field(default_factory=list)
    task_file: str | None = None
    declared: dict[str, Expect] = Field(default_factory=dict)
    """The task, and each host's `expect`, that `baseline` was given. They serve a `verify` that is given none."""
    tasks: dict[str, str | None] = Field(default_factory=dict)
    """Each host's `task_file`, where several runs of `baseline` share the folder. The latest comes last."""
    claimed_success: bool | None = None
    summary: str | None = None
    usage: Usage | None = None
    checks: list[CheckRun] = Field(default_factory=list)
    gaps: list[Gap] = Field(default_factory=list)
    faults: list[str] = Field(default_factory=list)
    """Failures of the harness. Any makes the outcome `error`."""
    outages: list[str] = Field(default_factory=list)
    """Failures of the surroundings, such as a mirror. They make the outcome `error` if a requirement is not met."""
    timings: dict[str, float] = Field(default_factory=dict)
    timed_until: float = 0.0
    """When the last timed stage ended, so that stages which overlap on several nodes count once."""

    @property
    def judged_nodes(self) -> list[str]:
        return sorted(name for name, node in self.nodes.items() if not (node.witness or node.left_out))
