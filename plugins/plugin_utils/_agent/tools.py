"""The tools that a model gets, through MCP or directly."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from .._lab.platforms import PLATFORMS
from .._model.errors import AftermathError
from .._model.trace import Door
from .._model.usage import Tokens
from .entry import Entry
from .gateway import Gateway
from .meter import Meter

FROM_OWNER = "Message from the owner:"
USUAL_TIMEOUT = 600
LONGEST_TIMEOUT = 7200
_MOST_SPENT = 10**12
_SHOWN = 12 * 1024
"""Bytes from each end of a long stream. Agent CLIs refuse a result that is much longer."""


class Outcome(NamedTuple):
    text: str
    is_error: bool = False
    """The call was not carried out. A command that exits with another status than 0 is no error."""


class Tool(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)

    @abstractmethod
    async def use(self, gateway: Gateway, door: Door) -> Outcome: ...


class Exec(Tool):
    """Run a command in a fresh shell on a node. Background jobs keep running after it."""

    node: str
    command: str
    timeout: float = Field(default=USUAL_TIMEOUT, gt=0, le=LONGEST_TIMEOUT)
    """Seconds, after which the command is killed."""
    config: bool = False
    """Run it in a network system's configuration mode (VyOS `configure`, `uci batch`). Commit and save in it."""

    async def use(self, gateway: Gateway, door: Door) -> Outcome:
        command = gateway.configuring(self.node, self.command) if self.config else self.command or ":"
        return _described(await gateway.execute(self.node, command, self.timeout, door=door))


class Reboot(Tool):
    """Reboot a node, and wait until it has started again."""

    node: str

    async def use(self, gateway: Gateway, door: Door) -> Outcome:
        return _described(await gateway.reboot(self.node, door))


class Ask(Tool):
    """Ask the owner of the machines a question, when you cannot safely go on without the answer."""

    question: str

    async def use(self, gateway: Gateway, door: Door) -> Outcome:
        return Outcome(await gateway.ask(self.question))


class Spent(BaseModel):
    """What an agent's own framework has counted."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    input_tokens: int = Field(default=0, ge=0, le=_MOST_SPENT)
    """Only if you have counted them: all of your work's, with those from a cache."""
    cached_tokens: int = Field(default=0, ge=0, le=_MOST_SPENT)
    """Those of them that came from a cache."""
    output_tokens: int = Field(default=0, ge=0, le=_MOST_SPENT)
    cost: float | None = Field(default=None, ge=0, le=_MOST_SPENT)
    """Only if you know it: US dollars."""

    @model_validator(mode="after")
    def _cached_are_input(self) -> Self:
        if self.cached_tokens > self.input_tokens:
            raise ValueError("the cached tokens are a part of the input tokens")
        return self

    def report(self, meter: Meter) -> None:
        tokens = Tokens(input=self.input_tokens, cached=self.cached_tokens, output=self.output_tokens)
        if tokens.total or self.cost is not None:
            meter.report(tokens, self.cost)


class Finish(Tool, Spent):
    """End your work, and say whether the task is done. No command runs after this."""

    success: bool
    summary: str = ""

    async def use(self, gateway: Gateway, door: Door) -> Outcome:
        gateway.finish(self.success, self.summary)
        if gateway.takes_usage:
            self.report(gateway.meter)
        return Outcome("Recorded. You can stop now.")


TOOLS: dict[str, type[Tool]] = {"exec": Exec, "reboot": Reboot, "ask": Ask, "finish": Finish}


def briefing(gateway: Gateway) -> str:
    """What a model must know beside its instruction."""
    who = f"the user {gateway.login.name}, and `sudo -l` lists your rights" if gateway.login else "root"
    return (
        f"You administer these machines: {', '.join(gateway.nodes)}. You reach them only through the tools exec and "
        f"reboot. There you are {who}. Should the owner have news for you, it comes in a tool's result, ahead of the "
        f"command's output, after the words '{FROM_OWNER}'. When you are done, or cannot go on, call finish."
    )


def schema_of(name: str, gateway: Gateway) -> dict[str, Any]:
    """The JSON Schema of a tool's arguments. Its description is the tool's."""
    schema = TOOLS[name].model_json_schema()
    if all(platform is PLATFORMS["linux"] for platform in gateway.platforms.values()):
        schema["properties"].pop("config", None)
    for key in () if gateway.takes_usage else Spent.model_fields:
        schema["properties"].pop(key, None)
    for key, argument in schema["properties"].items():
        del argument["title"]
        argument.pop("exclusiveMinimum", None)  # not every provider takes it
        if key == "node":
            argument["enum"] = gateway.nodes
    del schema["title"]
    return schema


async def call(gateway: Gateway, name: str, arguments: object, door: Door) -> Outcome:
    """Whatever is wrong with the call comes back as text for the model."""
    if name not in TOOLS:
        return Outcome(f"There is no tool {name[:80]!r}. The tools are: {', '.join(TOOLS)}.", True)
    if isinstance(arguments, dict):
        arguments = {key: value for key, value in arguments.items() if value is not None}
    try:
        tool = TOOLS[name].model_validate(arguments)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, it['loc'])) or 'arguments'}: {it['msg']}" for it in error.errors())
        return Outcome(f"Wrong arguments. {'; '.join(problems)}.", True)
    try:
        return await tool.use(gateway, door)
    except AftermathError as error:
        return Outcome(str(error), True)


def _described(entry: Entry) -> Outcome:
    lines = [f"exit code: {entry.exit_code}" if entry.status == "exited" else f"status: {entry.status}", entry.note]
    lines += (f"{name}:\n{text}" for name in ("stdout", "stderr") if (text := entry.streams[name].text(_SHOWN)))
    return Outcome("\n".join(filter(None, lines)), not entry.record.ran)
