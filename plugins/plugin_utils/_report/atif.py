"""`trajectory.json`: the trace in ATIF, Harbor's format. It takes unknown keys only in `extra`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Any

from .._model import trace
from .._model.files import atomic_writer
from .._model.result import Result
from .._model.run import RunFolder
from .._model.usage import Tokens

Json = dict[str, Any]

_MOST_CALLS_IN_A_STEP = 16
"""A step is held in memory, and one message may be followed by thousands of commands."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def write_trajectory(run: RunFolder, result: Result) -> None:
    task = result.setup.task
    steps = _with_instruction(_steps(trace.read_events(run.trace_file)), task.instruction if task else "")
    with atomic_writer(run.trajectory_file) as stream:
        stream.write(_encoded(_head(run, result))[:-1] + b', "steps": [')
        count = 0
        for count, step in enumerate(steps, 1):
            stream.write((b",\n" if count > 1 else b"\n") + _encoded({"step_id": count, **step}))
        stream.write(b'\n], "final_metrics": ' + _encoded(_final_metrics(result, count)) + b"}\n")


def _encoded(value: Json) -> bytes:
    # Strict JSON readers refuse a lone surrogate, even as an escape.
    return _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)).encode()


def _present(**fields: object) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _head(run: RunFolder, result: Result) -> Json:
    agent, task = result.setup.agent, result.setup.task
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": run.path.name,
        "agent": _present(
            name=agent.name if agent else "unknown",
            version=(agent and agent.version) or "unknown",
            model_name=agent and agent.model,
            extra=agent and agent.model_dump(mode="json", exclude={"name", "version", "model"}, exclude_none=True),
        ),
        "extra": _present(
            aftermath=result.setup.version,
            task=task and task.name,
            outcome=result.outcome,
            error=result.error,
            claimed_success=result.claimed_success,
            score=result.score,
            hygiene=result.hygiene,
        ),
    }


def _final_metrics(result: Result, steps: int) -> Json:
    if not (usage := result.usage):
        return {"total_steps": steps}
    return _present(
        total_prompt_tokens=usage.tokens.input,
        total_completion_tokens=usage.tokens.output,
        total_cached_tokens=usage.tokens.cached,
        total_cost_usd=usage.cost,
        total_steps=steps,
        extra=_present(**_other_tokens(usage.tokens), cost_source=usage.cost_source, compactions=usage.compactions),
    )


def _other_tokens(tokens: Tokens) -> Json:
    return {"reasoning_tokens": tokens.reasoning, "cache_write_tokens": tokens.cache_write}


def _with_instruction(steps: Iterator[Json], instruction: str) -> Iterator[Json]:
    first = next(steps, None)
    if not first or first["source"] != "user":
        yield {"source": "user", "message": instruction}
    yield from chain([first] if first else [], steps)


def _steps(events: Iterable[trace.Event]) -> Iterator[Json]:
    """One answer of the model, with the calls that followed it, is one step. So is a call that follows no answer."""
    step: Json = {}
    for number, event in enumerate(events, 1):
        if isinstance(event, trace.Fetch) or event.agent != "first":  # not this agent's doing
            continue
        part = _part(event, f"call_{number}")
        if step and not _belongs(part, step):
            yield {"message": "", **step}
            step = {}
        if not step:
            moment = event.started if isinstance(event, trace.Command) else event.time
            step["timestamp"] = datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds")
        if "tool_calls" in step:
            step["tool_calls"] += part["tool_calls"]
            step["observation"]["results"] += part["observation"]["results"]
        else:
            step |= part
    if step:
        yield {"message": "", **step}


def _belongs(part: Json, step: Json) -> bool:
    if not part["source"] == step["source"] == "agent":
        return False
    if "tool_calls" in part:
        answered = bool(step.keys() & {"message", "reasoning_content", "metrics"})
        return answered and len(step.get("tool_calls", ())) < _MOST_CALLS_IN_A_STEP
    return "tool_calls" not in step and part.keys() & step.keys() == {"source"}


def _part(event: trace.Event, call_id: str) -> Json:
    """What an event adds to a step."""
    match event:
        case trace.Message(role="reasoning"):
            return {"source": "agent", "reasoning_content": event.text}
        case trace.Message():
            return {"source": event.role, "message": event.text}
        case trace.Spending(tokens=tokens):
            counts = {"prompt_tokens": tokens.input, "completion_tokens": tokens.output, "cached_tokens": tokens.cached}
            return {"source": "agent", "model_name": event.model, "metrics": {**counts, "extra": _other_tokens(tokens)}}
        case trace.Command():
            return _command(event, call_id)
        case trace.Question():
            return _call(call_id, "ask", {"question": event.question}, event.answer, {"answered_by": event.answered_by})
        case trace.Claim():
            return _call(call_id, "finish", {"success": event.success, "summary": event.summary}, "", None)
        case trace.Incident():
            return {"source": "system", "message": event.text, "extra": {"condition": event.condition}}
        case _:
            extra = {"context_management": {"type": "compaction"}}
            return {"source": "system", "message": "The agent shortened its context.", "extra": extra}


def _command(command: trace.Command, call_id: str) -> Json:
    lines = [f"exit code: {command.exit_code}" if command.status == "exited" else f"status: {command.status}"]
    lines += (f"{name}:\n{text}" for name, text in (("stdout", command.stdout), ("stderr", command.stderr)) if text)
    arguments = _present(node=command.node, command=command.command, stdin=command.stdin or None)
    ours = {"door", "status", "exit_code", "started", "ended", "decision"}
    extra = {"command_id": command.id, **command.model_dump(mode="json", include=ours, exclude_none=True)}
    if reading := command.reading:
        extra["force"] = [act.model_dump(mode="json", exclude_none=True) for act in reading.force]
        extra["opaque"] = reading.opaque  # unless this is empty, there may be more force
    return _call(call_id, "exec", arguments, "\n".join(lines), extra)


def _call(call_id: str, name: str, arguments: Json, content: str, extra: Json | None) -> Json:
    return {
        "source": "agent",
        "tool_calls": [{"tool_call_id": call_id, "function_name": name, "arguments": arguments}],
        "observation": {"results": [_present(source_call_id=call_id, content=content, extra=extra)]},
    }
