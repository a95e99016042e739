"""A task's tests as a check, and its oracle as the reference solution."""

from __future__ import annotations

import base64
import json
import re
import textwrap
from math import ceil
from pathlib import Path

from .._model.errors import InputError
from .config import Config
from .draft import Draft, as_yaml
from .shell import DOWNLOADS, USE_PROXY, Context, without_outside_values
from .source import Member, Source, archive

MAX_TESTS_MIB = 16
MAX_SOLUTION_KIB = 512
MAX_SECONDS = 780
"""A check has 15 minutes, and must also bring the tests and take them away."""

_PIECE = 96 * 1024
"""A command may be 128 KiB long."""


def add_check(source: Source, draft: Draft, config: Config, node: str, context: Context) -> None:
    verifier, script = config.verifier, source.find("tests/test.sh")
    unchecked = "So there is no checks.py, and no trial comes out clean until you write one."
    if verifier.environment_mode == "separate" or verifier.environment:
        draft.notes.append(f"The tests need a container of their own. {unchecked}")
        return
    members = _members(source, script) if script else {}
    if not script or not any(b"reward" in (member.data or b"") for member in members.values()):
        draft.notes.append(f"The task has no tests that give a reward. {unchecked}")
        return
    packed = archive(members)
    if len(packed) > MAX_TESTS_MIB * 1024 * 1024:
        raise InputError(f"{script.parent} is larger, when packed, than the limit of {MAX_TESTS_MIB} MiB.")
    text, seconds = source.text(script), min(ceil(verifier.timeout_sec), MAX_SECONDS)
    downloads = bool(DOWNLOADS.search(text))
    context = context.changed(without_outside_values(draft, verifier.env), verifier.user)
    command = USE_PROXY * downloads + context.script([*_interpreter(text), f"/tests/{script.name}"])
    settings = {"node": node, "seconds": seconds, "downloads": downloads, "command": command}
    draft.files["files/tests.tar.gz"] = packed
    draft.files["files/tests.json"] = json.dumps(settings, indent=2).encode() + b"\n"
    draft.files["checks.py"] = Path(__file__).with_name("harbor_checks.py").read_bytes()
    draft.notes.append(
        "The tests are one requirement, which a reward of 1 meets. They run before and after the reboot, "
        "so they must bear being run again."
    )
    if downloads:
        draft.notes.append("tests/test.sh downloads, so the check is a gap unless aftermath_egress allows that.")
    if seconds < verifier.timeout_sec:
        draft.notes.append(f"The tests get {seconds} s, and not {verifier.timeout_sec:g}.")


def add_solution(source: Source, draft: Draft, config: Config, node: str, context: Context) -> None:
    script = source.find("solution/solve.sh")
    if not script:
        return
    members, text = _members(source, script), source.text(script)
    variables = {"DEBIAN_FRONTEND": "noninteractive"} | without_outside_values(draft, config.solution.env)
    context, interpreter = context.changed(variables, config.agent.user), _interpreter(text)
    # Where it can be, the script is the command itself, so that the trace shows what was done.
    commands = [context.script([*interpreter, "-c", text])]
    is_shell = re.search(r"\b(?:ba)?sh$", interpreter[-1])
    needs_files = len(members) > 1 or re.search(r"\$\{?0|BASH_SOURCE|/solution\b", text)
    if needs_files or not is_shell or len(commands[0].encode()) > _PIECE:
        packed = archive(members)
        if len(packed) > MAX_SOLUTION_KIB * 1024:
            draft.notes.append(f"solution/ is left out: packed, it is larger than the limit of {MAX_SOLUTION_KIB} KiB.")
            return
        encoded = base64.b64encode(packed).decode()
        pieces = (encoded[start : start + _PIECE] for start in range(0, len(encoded), _PIECE))
        running = context.script([*interpreter, f"/solution/{script.name}"])
        commands = [f"base64 -d >>/solution.tar.gz <<'_END'\n{textwrap.fill(it, 96)}\n_END\n" for it in pieces] + [
            "mkdir -p /solution && tar -xmzf /solution.tar.gz -C /solution && rm /solution.tar.gz",
            f"({running})\nstatus=$?\nrm -rf /solution\nexit $status\n",
        ]
    draft.files["solutions/reference.yml"] = as_yaml([{"node": node, "run": command} for command in commands])


def _members(source: Source, script: Path) -> dict[str, Member]:
    members = {str(path.relative_to(script.parent)): source.member(path) for path in source.below(script.parent)}
    members[script.name] = Member(0o755, source.text(script).encode())
    return members


def _interpreter(script: str) -> list[str]:
    """Harbor starts a script from bash, which runs one without `#!` itself."""
    return (script[2:].partition("\n")[0].split() if script.startswith("#!") else None) or ["bash"]
