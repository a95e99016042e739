"""Runs a handover in the test's own process, on nodes of the test's choice."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.assignment import Assignment
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.handover import hand_over
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.recorder import Recorder
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.scrub import scrub_trace
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.shift import Ending
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.terminal import Terminal
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import read_events

from .faulty import ScriptedNode


@dataclass
class Worked:
    ending: Ending
    trace_file: Path

    def events(self, kind):
        return [event for event in read_events(self.trace_file) if event.event == kind]

    @property
    def commands(self):
        return self.events("command")


def assignment(folder, settings, **fields):
    """As JSON. `settings` is an agent's name, or what its settings file would hold."""
    return {
        "settings": {"agent": settings} if isinstance(settings, str) else settings,
        "instruction": "Do it.",
        "timeout": 120,
        "trace_file": str(folder / "trace.jsonl"),
        "directory": str(folder),
        **fields,
    }


def steps(*commands):
    return [{"node": "node1", "run": command} for command in commands]


async def _no_fork(*_):
    raise HarnessError("There is no fork.")


async def working(folder, settings, *, nodes=None, terminal=None, rehearse=_no_fork, **fields):
    """`fields` are those of `Assignment`. By default there is one `ScriptedNode`, node1."""
    given = Assignment.model_validate(assignment(folder, settings, **fields))
    nodes = {node.name: node for node in nodes or [ScriptedNode("node1")]}
    recorder = Recorder(given.trace_file, Redactor(given.secrets))
    try:
        ending = await hand_over(
            given,
            nodes,
            folder=folder / "doors",
            recorder=recorder,
            terminal=terminal or Terminal(),
            hosts={name: name for name in nodes},
            rehearse=rehearse,
        )
    finally:
        recorder.close()
    scrub_trace(given.trace_file, recorder.redactor)
    return Worked(ending, given.trace_file)


def work(folder, settings, **options):
    return asyncio.run(working(folder, settings, **options))


def work_in(lab, folder, settings, show=None, ask=None, **fields):
    """The same through the supervisor of a real lab."""
    ending = lab.hand_over(assignment(folder, settings, **{"timeout": 900, **fields}), show, ask)
    return Worked(Ending.model_validate(ending), folder / "trace.jsonl")
