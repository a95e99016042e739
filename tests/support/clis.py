"""The real agent CLIs, each run in a network namespace that has only loopback. There, this file is the driver."""

import fcntl
import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.handover import Ending
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder

from .endpoints import KEY, scripted_endpoint
from .handover import Worked, work

UNNAMED = "AFTERMATH_TEST_UNNAMED"
"""A variable that the controller has, and the settings do not name."""


@dataclass(frozen=True)
class Cli:
    agent: str
    package: str
    version: str
    program: str
    """A glob under `node_modules`."""
    key_variable: str
    model: str

    def installed(self):
        """Return the program's path. No install script is run: they could start the CLI outside a namespace."""
        folder = cache_folder() / "tests" / f"{self.agent}-{self.version}"
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "package-lock.json").exists():
                options = ["--ignore-scripts", "--no-audit", "--no-fund", f"--prefix={folder}"]
                subprocess.run(["npm", "install", *options, f"{self.package}@{self.version}"], check=True)
        return min((folder / "node_modules").glob(self.program))

    def run(self, folder, turns, *, key=KEY, endpoint_up=True, settings=(), **fields):
        """`settings` add to the agent's, and `fields` are those of `Assignment`."""
        order = {
            "folder": str(folder),
            "turns": turns,
            "endpoint_up": endpoint_up,
            "settings": {
                "agent": self.agent,
                "command": [str(self.installed())],
                "model": self.model,
                **dict(settings),
            },
            "variables": {self.key_variable: key} if key else {},
            "secrets": [key] if key else [],
            **fields,
        }
        as_root = ["--user", "--map-root-user"] if os.getuid() else []
        path = f"{Path(shutil.which('node')).parent}:/usr/sbin:/usr/bin:/sbin:/bin"
        driver = subprocess.run(
            ["unshare", *as_root, "--net", sys.executable, "-m", __name__],
            input=json.dumps(order),
            stdout=subprocess.PIPE,
            text=True,
            env={"PATH": path, "PYTHONPATH": str(Path(__file__).parents[1]), UNNAMED: "1"},
            check=True,
        )
        ending, requests = json.loads(driver.stdout)
        return Session(Ending.model_validate(ending), folder / "trace.jsonl", requests)


@dataclass
class Session(Worked):
    requests: list
    """What the endpoint was sent."""


CLIS = [
    Cli(
        "claude_code",
        "@anthropic-ai/claude-code",
        "2.1.358",
        "@anthropic-ai/claude-code-*/claude",
        "ANTHROPIC_API_KEY",
        "claude-opus-5-6",
    ),
    Cli("codex", "@openai/codex", "0.177.3", ".bin/codex", "OPENAI_API_KEY", "gpt-6.3-astra"),
    Cli("gemini", "@google/gemini-cli", "0.72.0", ".bin/gemini", "GEMINI_API_KEY", "gemini-3-flash-preview"),
]


def _drive(folder, turns, endpoint_up, settings, **fields):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with scripted_endpoint(turns) as (url, requests), socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        base_url = url if endpoint_up else f"http://127.0.0.1:{deaf.getsockname()[1]}"
        worked = work(Path(folder), {**settings, "base_url": base_url}, **fields)
    json.dump([worked.ending.model_dump(mode="json"), requests], sys.stdout)


if __name__ == "__main__":
    _drive(**json.load(sys.stdin))
