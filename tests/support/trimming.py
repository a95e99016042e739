"""Making a recording small, and free of what tells of the machine that made it."""

import json
import re
import zlib
from urllib.parse import urlsplit

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import ancestors

_BULK = re.compile(r"/usr/(?:share|include|lib(?!/systemd/(?:system|user)/))/|/var/lib/dpkg/info/")
_PATH = re.compile(r"/[\w./+@-]+")
_DIGEST = File._fields.index("digest")


def trimmed(recording):
    """Without the packages' bulk that nobody changed, named, or opened after the handover."""
    named = set(_PATH.findall(json.dumps(recording["texts"])))
    snapshots = {}
    for node, phases in recording["snapshots"].items():
        kept = _worth_keeping(phases, recording["watches"].get(node, {}), named)
        snapshots[node] = {
            phase: {**it, "files": {path: row for path, row in it["files"].items() if path in kept}}
            for phase, it in phases.items()
        }
    watches = {}
    for node, watch in recording["watches"].items():
        dropped = recording["snapshots"][node]["after"]["files"].keys() - snapshots[node]["after"]["files"].keys()
        tables = {
            it: {path: by for path, by in watch[it].items() if path not in dropped} for it in ("wrote", "altered")
        }
        watches[node] = watch | tables
    return {**recording, "snapshots": snapshots, "watches": watches}


def anonymous(recording):
    trial = json.loads(recording["texts"]["trial.json"]) | {"task_file": None, "tasks": {}}
    text = json.dumps({**recording, "texts": recording["texts"] | {"trial.json": json.dumps(trial)}})
    for host in {urlsplit(url).hostname for url in load_mirrors().urls}:
        text = text.replace(host, "mirror.example.org")
    recording = json.loads(text)
    _name_digests_by_path(recording)
    return recording


def _worth_keeping(phases, watch, named):
    tables = [it["files"] for it in phases.values()]
    baseline, after = tables[:2]
    by_hand = {number for number, actor in enumerate(watch.get("actors", [])) if not actor[3]}
    named = {
        *named,
        *_PATH.findall(json.dumps([it["header"] for it in phases.values()])),
        *(path for use in watch.get("uses", []) for kind in ("read", "ran", "wrote") for path in use[kind]),
        *(path for kind in ("wrote", "altered") for path, by in watch.get(kind, {}).items() if by_hand & {*by}),
        *(File(*row).target for row in after.values()),
    }
    named |= {f"/usr{path}" for path in named}

    def is_bulk(path):
        row = after.get(path)
        if not row or not _BULK.match(path) or path in named or any(it.get(path) != row for it in tables[2:]):
            return False
        file = File(*row)
        if path in baseline:
            return baseline[path] == row and not file.mode & 0o6000 and len(row) < len(File._fields)
        return bool(watch and file.package) and path.startswith("/usr/share/") and len(row) < len(File._fields)

    kept = {path for path in set().union(*tables) if not is_bulk(path)}
    return kept | {folder for path in kept for folder in ancestors(path)}


def _name_digests_by_path(recording):
    """Each run keys its digests anew, so no two would share a row. Only which of them are equal matters."""
    names = {}
    for node, phases in recording["snapshots"].items():
        for phase, snapshot in phases.items():
            for path, row in snapshot["files"].items():
                if digest := row[_DIGEST]:
                    row[_DIGEST] = names.setdefault(digest, f"{zlib.crc32(ascii((node, phase, path)).encode()):08x}")
    assert len(set(names.values())) == len(names)
