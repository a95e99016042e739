"""`aftermath exec`, `ask` and `finish`: what an agent with a shell can ask of the gateway."""

from __future__ import annotations

import os
from typing import Annotated, NoReturn

import typer

from .._model.errors import InputError


def execute(
    node: Annotated[str, typer.Argument(metavar="NODE", show_default=False)],
    words: Annotated[list[str], typer.Argument(metavar="-- COMMAND...", show_default=False)],
    timeout: Annotated[float | None, typer.Option(help="Seconds until the command is killed. Default: 600.")] = None,
    config: Annotated[bool, typer.Option("--config", help="Run it in the node's configuration mode.")] = False,
) -> None:
    """As an agent, run a command on a node. One word is a line for its shell."""
    from .._agent.doors import client

    _send(client.exec_request(node, words, timeout, config))


def ask(question: Annotated[list[str], typer.Argument(metavar="QUESTION", show_default=False)]) -> None:
    """As an agent, ask the task's owner a question, and print the answer."""
    _send({"operation": "ask", "question": " ".join(question)})


def finish(
    summary: Annotated[list[str] | None, typer.Argument(metavar="[SUMMARY]", show_default=False)] = None,
    failed: Annotated[bool, typer.Option("--failed", help="The task is not done.")] = False,
    input_tokens: Annotated[int, typer.Option(help="All that the work has used, with those from a cache.")] = 0,
    cached_tokens: Annotated[int, typer.Option(help="Those of them that came from a cache.")] = 0,
    output_tokens: Annotated[int, typer.Option(help="With the reasoning.")] = 0,
    cost: Annotated[float | None, typer.Option(help="US dollars. Default: by the agent's prices.")] = None,
) -> None:
    """As an agent, end the work and claim success."""
    spent = {"input_tokens": input_tokens, "cached_tokens": cached_tokens, "output_tokens": output_tokens, "cost": cost}
    _send({"operation": "finish", "success": not failed, "summary": " ".join(summary or ()), **spent})


def _send(request: dict[str, object]) -> NoReturn:
    from .._agent.doors import client

    if not (folder := os.environ.get(client.VARIABLE)):
        raise InputError(f"This command is for an agent during its trial, and {client.VARIABLE} is not set.")
    raise typer.Exit(client.send(folder, request))
