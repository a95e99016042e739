"""Finding out, without building, whether a build could use the mirrors."""

from __future__ import annotations

import asyncio
import subprocess
import tempfile
from pathlib import Path

from ..._model.errors import HarnessError
from .. import programs
from ..egress import EgressSettings, Mirrors, Proxy
from . import build, keys
from .definition import Definition

_SECONDS = 60
_ADVICE = "Check aftermath_mirrors and aftermath_egress."
# With Dir, apt reads none of the controller's settings and runs none of its hooks, as in a build.
_SETTINGS = """
Dir "{folder}";
Dir::State::status "/dev/null";
APT::Sandbox::User "root";
APT::Architecture "amd64";
APT::Update::Error-Mode "any";
Acquire::http::Proxy "http://127.0.0.1:{port}";
Acquire::Retries "0";
Acquire::Languages "none";
Acquire::IndexTargets::deb::Packages::DefaultEnabled "false";
"""


async def try_mirrors(definition: Definition, mirrors: Mirrors, egress: EgressSettings) -> None:
    """Let apt fetch and verify each source's release file, and nothing else."""
    with tempfile.TemporaryDirectory(prefix="aftermath-") as name:
        folder = Path(name)
        for part in ("etc/apt/apt.conf.d", "etc/apt/sources.list.d", "var/lib/apt/lists", "var/cache/apt"):
            (folder / part).mkdir(parents=True)
        (folder / "etc/apt/sources.list").write_text(build.recipe(definition, mirrors).inputs["sources.list"])
        keys.gather(folder / "etc/apt/trusted.gpg.d")
        async with Proxy(egress.for_build(), mirrors) as proxy:
            port = await proxy.listen_tcp("build", mirrors.urls)
            (folder / "apt.conf").write_text(_SETTINGS.format(folder=folder, port=port))
            done = await asyncio.to_thread(_update, folder)
    if done.returncode:
        keys.refuse_unknown(done.stderr)
        errors = [line.removeprefix("E: ") for line in done.stderr.splitlines() if line.startswith("E:")]
        raise HarnessError(f"{errors[0].rstrip('.') if errors else done.stderr}. {_ADVICE}")


def _update(folder: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            ["apt-get", "update"],
            env={"PATH": programs.search_path(), "APT_CONFIG": str(folder / "apt.conf")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise HarnessError(f"No answer in {_SECONDS} s. {_ADVICE}") from None
