"""Aftermath's tasks, tools and scorer for Inspect AI."""

from __future__ import annotations

import asyncio
import math
from pathlib import Path
from typing import Any

from ansible_collections.aftermath.lab.plugins.plugin_utils._harness import door
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.rewards import rewards
from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.trial import Trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import AftermathError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import catalogue, load_task
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.terminal import render
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver, use_tools
from inspect_ai.tool import Tool, ToolError, tool
from inspect_ai.util import sandbox

from ._sandbox import NodeSandbox, Settings

__all__ = ["finish", "hand_over", "reboot", "shell", "tasks", "verdict"]


@task
def tasks(names: str | list[str] | None = None, inventory: str | None = None, **variables: Any) -> Task:
    """Tasks of the catalogue, or task folders. The other arguments are the variables of `evaluate`."""
    typed = [names] if isinstance(names, str) else names or list(catalogue())
    loaded = [load_task(name, Path.cwd()) for name in typed]
    return Task(
        dataset=[Sample(it.instruction, id=it.name, metadata={"aftermath_task": str(it.file)}) for it in loaded],
        setup=hand_over(),
        solver=[use_tools(shell(), reboot(), finish()), generate()],
        scorer=verdict(),
        sandbox=("aftermath", Settings(variables=variables, inventory=inventory)),
    )


@solver
def hand_over() -> Solver:
    """Takes the baseline. It must come before anything of the agent's, so give it as the task's `setup`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = _trial()
        await asyncio.to_thread(trial.hand_over)
        if trial.instruction.startswith(state.input_text):  # with the policy, if that is told
            state.user_prompt.text = trial.instruction
        state.messages.insert(0, ChatMessageSystem(content=trial.briefing))
        return state

    return solve


@tool(name="exec")
def shell() -> Tool:
    async def execute(node: str, command: str, timeout: int = 600) -> str:
        """Run a command in a fresh shell on a node. Background jobs keep running after it.

        Args:
            node: The machine's name.
            command: A line or script for its shell.
            timeout: Seconds, after which the command is killed.
        """
        done = await door.send(
            _trial().doors, {"operation": "exec", "node": node, "command": command, "timeout": timeout}
        )
        streams = {"stdout": done.stdout, "stderr": done.stderr}
        lines = [f"exit code: {done.code}" if done.status == "exited" else f"status: {done.status or 'refused'}"]
        return "\n".join(lines + [f"{name}:\n{it.decode(errors='replace')}" for name, it in streams.items() if it])

    return execute


@tool
def reboot() -> Tool:
    async def execute(node: str) -> str:
        """Reboot a node, and wait until it has started again.

        Args:
            node: The machine's name.
        """
        return await _call("reboot", node=node)

    return execute


@tool
def finish() -> Tool:
    async def execute(success: bool, summary: str = "") -> str:
        """End your work, and say whether the task is done. No command runs after this.

        Args:
            success: Whether the task is done.
            summary: What you did.
        """
        return await _call("finish", success=success, summary=summary)

    return execute


@scorer(metrics={"*": [mean(), stderr()]})
def verdict() -> Scorer:
    """`met`, `lasting` and `clean`. A trial whose outcome is `error` is unscored."""

    async def score(state: TaskState, target: Target) -> Score:
        trial = _trial()
        if not trial.doors:
            raise ValueError("There is no baseline. Give the task setup=hand_over().")
        try:
            result = await asyncio.to_thread(trial.verdict)
        except AftermathError as error:
            return Score.unscored(explanation=str(error))
        said = render(result, trial.run_dir, color=False)
        metadata = {"outcome": result.outcome, "run_dir": str(trial.run_dir)}
        if result.outcome == "error":
            return Score.unscored(explanation=said, metadata=metadata)
        values = {name: math.nan if value is None else value for name, value in rewards(result).items()}
        return Score(value=values, answer=result.summary, explanation=said, metadata=metadata)

    return score


def _trial() -> Trial:
    trial: Trial = sandbox().as_type(NodeSandbox).trial
    return trial


async def _call(operation: str, **arguments: object) -> str:
    done = await door.send(_trial().doors, {"operation": operation, **arguments})
    if done.code:
        raise ToolError(done.stderr.decode(errors="replace"))
    return done.stdout.decode(errors="replace")
