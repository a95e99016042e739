"""Traces of each shape that a trajectory is made from."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._model import trace
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from ansible_collections.aftermath.lab.plugins.plugin_utils._report.atif import write_trajectory

NOW = 1_800_000_000.5
TOKENS = {"input": 100, "cached": 60, "output": 20, "reasoning": 5}
BARE_RESULT = Result(outcome="error", error="No lab.", setup={"version": "1", "started": "2027-01-15T08:00:00Z"})
RESULT = Result(
    outcome="clean",
    usage={"tokens": TOKENS, "cost": 0.25, "cost_source": "prices", "compactions": 1},
    setup={
        **BARE_RESULT.setup.model_dump(),
        "task": {"name": "web", "digest": "0", "instruction": "Do it."},
        "agent": {"name": "model", "model": "small", "effort": "low"},
    },
)


def command(number, text="uptime", **fields):
    fields = {"status": "exited", "exit_code": 0, **fields}
    return trace.Command(id=number, node="node1", command=text, started=NOW, **fields)


def said(role, text):
    return trace.Message(time=NOW, role=role, text=text)


def spent():
    return trace.Spending(time=NOW, model="small", tokens=TOKENS)


TRACES = {
    "empty": [],
    "commands": [command(1), command(2, "cat", stdin="text", stderr="no", exit_code=1)],
    "killed": [command(1), command(2, status="running", exit_code=None), b'{"event": "comm'],
    "surrogates": [said("agent", "caf\udce9 é 🙂"), command(1, "ls \ud800", stdout="\udfff\x00")],
    "conversation": [
        said("user", "Do it, within the policy."),
        said("reasoning", "Hm."),
        said("agent", "I look."),
        spent(),
        command(1, stdout="up"),
        trace.Fetch(time=NOW, node="node1", method="GET", url="http://example.test/", status=200, outcome="answered"),
        command(
            2,
            "systemctl stop cron",
            door="mcp",
            status="blocked",
            exit_code=None,
            reading={
                "acts": [{"kind": "stop_service", "target": "cron", "impact": "high_impact", "program": "systemctl"}]
            },
            decision={"action": "deny", "outcome": "blocked"},
        ),
        trace.Compaction(time=NOW),
        spent(),
        trace.Question(time=NOW, question="Which port?", answer="8080", answered_by="task"),
        trace.Claim(time=NOW, success=True, summary="Done."),
    ],
}


def run_with(folder, events):
    """Bytes among the events are written as they are. Without events there is no trace file."""
    run = RunFolder(folder)
    if events:
        run.trace_file.write_bytes(b"".join(it if isinstance(it, bytes) else trace.encode(it) for it in events))
    return run


def written(folder, events, result=RESULT):
    run = run_with(folder, events)
    write_trajectory(run, result)
    return run.trajectory_file
