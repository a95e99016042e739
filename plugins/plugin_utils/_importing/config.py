"""The keys of Harbor's task.toml that are carried over. InfraSet's tasks have the same file."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from .source import Foreign


class Healthcheck(Foreign):
    command: str
    interval_sec: float = Field(default=5, ge=0, le=3600)
    start_period_sec: float = Field(default=0, ge=0, le=86400)
    retries: int = 3


class Environment(Foreign):
    docker_image: str | None = None
    os: str = "linux"
    cpus: float | None = None
    memory_mb: int | None = None
    memory: str | None = None
    gpus: int | None = None
    tpu: Any = None
    mcp_servers: list[Any] = Field(default_factory=list)
    env: dict[str, str] = Field(default_factory=dict)
    workdir: str | None = None
    healthcheck: Healthcheck | None = None
    network_mode: str = "public"
    allow_internet: bool = True


class Agent(Foreign):
    timeout_sec: float | None = None
    user: str | None = None


class Verifier(Foreign):
    timeout_sec: float = Field(default=600, gt=0)
    env: dict[str, str] = Field(default_factory=dict)
    user: str | None = None
    environment_mode: str | None = None
    environment: Any = None


class Solution(Foreign):
    env: dict[str, str] = Field(default_factory=dict)


class Config(Foreign):
    version: Any = None
    schema_version: Any = None
    environment: Environment = Field(default_factory=Environment)
    agent: Agent = Field(default_factory=Agent)
    verifier: Verifier = Field(default_factory=Verifier)
    solution: Solution = Field(default_factory=Solution)
    steps: list[Any] = Field(default_factory=list)
