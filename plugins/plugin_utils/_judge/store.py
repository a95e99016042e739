"""Judging a run, and writing what follows into its folder."""

from __future__ import annotations

from .._model.files import write_atomically
from .._model.ledger import Ledger
from .._model.result import Result
from .._model.run import RunFolder
from .._model.trial import Trial
from .cleanup.playbook import Cleanup, restore_text
from .ledger import ledger_of
from .node import NodeVerdict
from .verdict import judge


def judge_and_store(run: RunFolder, trial: Trial | None = None) -> Result:
    ledger, cleanup = Ledger(), Cleanup()

    def note(verdict: NodeVerdict) -> None:
        ledger.nodes[verdict.node] = ledger_of(verdict.case, verdict.merger)
        cleanup.add(verdict)

    result = judge(run, trial, note)
    ledger.write(run.changes_file)
    write_atomically(run.cleanup_file, cleanup.text())
    write_atomically(run.restore_file, restore_text(run))
    result.write(run.result_file)
    return result
