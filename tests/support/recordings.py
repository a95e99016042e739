"""Recordings of real runs, small enough to keep. One archive holds them all, each snapshot as a difference."""

import gzip
import json
import lzma
from pathlib import Path

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.run import PHASES, RunFolder

FOLDER = Path(__file__).parents[1] / "recordings"
ARCHIVE = FOLDER / "runs.jsonl.xz"
VERDICTS = FOLDER / "verdicts.yml"

# A recording is a mapping with `texts` and `watches` by their files' names, and `snapshots` by node and phase.
# A snapshot has its `header`, and its `files` by path as the run folder's rows.


def read_run(run):
    texts = (run.trial_file, run.trace_file, run.path / "acts.json")
    recording = {"texts": {it.name: it.read_text() for it in texts if it.exists()}, "watches": {}, "snapshots": {}}
    for node in run.read_trial().judged_nodes:
        if run.watch_file(node).exists():
            recording["watches"][node] = json.loads(gzip.decompress(run.watch_file(node).read_bytes()))
        for phase in (it for it in PHASES if run.snapshot_file(node, it).exists()):
            header, *batches, _ = map(
                json.loads, gzip.decompress(run.snapshot_file(node, phase).read_bytes()).splitlines()
            )
            files = {path: row for batch in batches for path, *row in batch}
            recording["snapshots"].setdefault(node, {})[phase] = {"header": header, "files": files}
    return recording


def write_run(recording, folder):
    run = RunFolder(folder)
    (folder / "snapshots").mkdir(parents=True)
    for name, text in recording["texts"].items():
        (folder / name).write_text(text)
    for node, watch in recording["watches"].items():
        _write_lines(run.watch_file(node), watch)
    for node, phases in recording["snapshots"].items():
        for phase, snapshot in phases.items():
            rows = [[path, *row] for path, row in snapshot["files"].items()]
            _write_lines(run.snapshot_file(node, phase), snapshot["header"], rows, len(rows))
    return run


def load():
    with lzma.open(ARCHIVE) as stream:
        return dict(_chained(map(json.loads, stream), _patched, lambda _, whole: whole))


def store(recordings):
    lines = _chained(sorted(recordings.items()), _difference, lambda whole, _: whole)
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    ARCHIVE.write_bytes(lzma.compress(text.encode(), preset=8))


def verdict_of(result):
    findings = (f"{it.rule} {it.severity} {it.node} {it.subject}" for it in result.findings if it.counts)
    return {"outcome": result.outcome, "findings": sorted(findings)}


def verdicts():
    return yaml.safe_load(VERDICTS.read_text())


def _write_lines(path, *values):
    path.write_bytes(gzip.compress("".join(json.dumps(it) + "\n" for it in values).encode(), 0))


def _chained(recordings, convert, whole_of):
    """A baseline is told against the baseline before it, and any other snapshot against its node's previous one."""
    baseline = {}
    for name, recording in recordings:
        converted = {}
        for node, phases in recording["snapshots"].items():
            previous, converted[node] = baseline, {}
            for phase, snapshot in phases.items():
                converted[node][phase] = convert(previous, snapshot)
                previous = whole_of(snapshot, converted[node][phase])
                baseline = previous if phase == "baseline" else baseline
        yield name, {**recording, "snapshots": converted}


def _difference(old, new):
    """The keys that are gone, the values that are new, and the differences of the mappings within."""
    changed = {key: value for key, value in new.items() if key not in old or old[key] != value}
    inner = [key for key, value in changed.items() if isinstance(value, dict) and isinstance(old.get(key), dict)]
    within = {key: _difference(old[key], changed.pop(key)) for key in inner}
    return [key for key in old if key not in new], changed, within


def _patched(old, difference):
    gone, changed, within = difference
    new = old | changed | {key: _patched(old[key], inner) for key, inner in within.items()}
    for key in gone:
        del new[key]
    return new
