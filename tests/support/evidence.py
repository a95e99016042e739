"""What a trial's watcher saw, read as the judge reads it."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder


def case_of(played):
    assert played.result["error"] is None, played.output
    cases = []
    judge(RunFolder(played.run_dir), on_node=lambda verdict: cases.append(verdict.case))
    return cases[0]


def counted(played):
    """Each finding that counts, by subject, with its basis and its command."""
    findings = (it for it in played.result["findings"] if it["severity"] != "info")
    return {it["subject"]: (it["basis"], it["command"]) for it in findings}
