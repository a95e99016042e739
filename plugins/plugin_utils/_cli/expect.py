"""`aftermath expect`."""

from __future__ import annotations

import sys

from .._model.errors import InputError
from .judge import RunArgument
from .output import one_line


def expect(folder: RunArgument) -> None:
    """Print a strict `expect` for what a run changed. Read it before you use it."""
    import yaml

    from .._judge.footprint import footprint
    from .._model.run import RunFolder

    run = RunFolder(folder.absolute())
    proposed, accepted, result = footprint(run)
    if blind := next((gap for gap in result.gaps if gap.subject in ("snapshot baseline", "snapshot after")), None):
        raise InputError(f"{run.path} does not show what changed on {blind.node}: {blind.subject}: {blind.reason}.")
    remaining = [it for it in result.findings if it.counts]
    remarks = [f"Not observed: {gap.subject}" for gap in result.gaps if gap.node]
    for lead, findings in (("Accepts", accepted), ("Still fails", remaining)):
        remarks += (f"{lead}: {it.rule} {it.subject}: {it.message}" for it in findings)
    comments = "".join(f"# {one_line(remark)}\n" for remark in dict.fromkeys(remarks))
    values = proposed.model_dump(mode="json", exclude_defaults=True)
    print(f"---\n{comments}{yaml.safe_dump(values, sort_keys=False, width=1000)}", end="")
    if not sys.stdout.isatty():
        print(comments, end="", file=sys.stderr)
