"""`aftermath noise`."""

from __future__ import annotations

from .._model.errors import InputError
from .judge import RunArgument
from .output import one_line


def noise(folder: RunArgument) -> None:
    """Print noise rules for what changed in an idle run. Read them before you use them."""
    import yaml

    from .._judge.node import NodeVerdict
    from .._judge.proposals import Proposals
    from .._judge.verdict import judge
    from .._model.run import RunFolder
    from .._model.trace import read_commands

    run = RunFolder(folder.absolute())
    if any(read_commands(run.trace_file)):
        raise InputError(f"{run.path} is not an idle run: its agent ran commands, and their effects are no noise.")
    proposals = Proposals()
    compared = []

    def note(verdict: NodeVerdict) -> None:
        proposals.add(verdict.node, verdict.case)
        compared.append(verdict.case.baseline.header.examined and verdict.case.after.header.examined)

    gaps = [gap for gap in judge(run, on_node=note).gaps if gap.node]
    if not any(compared):
        raise InputError(f"{run.path} has no node that was seen both before and after.")
    print("---")
    for gap in gaps:
        print(one_line(f"# Not observed: {gap.node}: {gap.subject}"))
    for change in proposals.beyond_rules:
        print(one_line(f"# No noise rule can cover this; use a waiver: {change}"))
    rules = [rule.model_dump(mode="json", exclude_none=True) for rule in proposals.rules()]
    print(yaml.safe_dump(rules, sort_keys=False), end="")
