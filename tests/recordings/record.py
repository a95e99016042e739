"""record.py [RUN...]: put these runs into the archive, and write what the judge now says of every recording."""

import sys
import tempfile
from pathlib import Path

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import RunFolder
from support.recordings import ARCHIVE, VERDICTS, load, read_run, store, verdict_of, write_run
from support.trimming import anonymous, trimmed


def judged(recording):
    with tempfile.TemporaryDirectory() as folder:
        return judge(write_run(recording, Path(folder)))


def in_full(result):
    """With the changes for review, each finding's basis and command, and the gaps."""
    findings = sorted((it.rule, it.severity, it.node, it.subject, it.basis, it.command or 0) for it in result.findings)
    return result.outcome, findings, result.gaps


recordings = load() if ARCHIVE.exists() else {}
for path in map(Path, sys.argv[1:]):
    whole = read_run(RunFolder(path))
    small = trimmed(whole)
    before, after = in_full(judge(RunFolder(path))), in_full(judged(small))
    if before != after:
        sys.exit(f"Trimming changes the verdict on {path.name}:\n{before}\n{after}")
    recordings[path.name] = anonymous(small)
    outcome, findings, _ = in_full(judged(recordings[path.name]))
    if (outcome, [it[:3] for it in findings]) != (before[0], [it[:3] for it in before[1]]):
        sys.exit(f"Renaming hosts and digests changes the verdict on {path.name}:\n{before[1]}\n{findings}")
if sys.argv[1:]:
    store(recordings)
verdicts = {name: verdict_of(judged(recording)) for name, recording in sorted(load().items())}
heading = "---\n# Written by record.py. A finding is its rule, severity, node and subject.\n"
VERDICTS.write_text(heading + yaml.safe_dump(verdicts, sort_keys=False, width=1000))
