"""Which texts of a snapshot are masked, and making snapshots comparable that were masked differently."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from ..._model.snapshot import File, Snapshot
from ..._model.tree import ancestors
from ..redaction import redact
from .hidden import Hidden, has_stand_in
from .lines import Fingerprint, Masker
from .words import style_of


def is_private(path: str, files: Mapping[str, File]) -> bool:
    folders = (files[folder] for folder in ancestors(path) if folder in files)
    return not files[path].mode & 0o004 or any(not folder.mode & 0o001 for folder in folders)


def masked(path: str, text: str, fingerprint: Fingerprint) -> str:
    return Masker(fingerprint, style_of(path, text)).text(text)


def hidden_in(files: Iterable[File], fingerprint: Fingerprint) -> Hidden:
    hidden = Hidden(fingerprint)
    for file in files:
        hidden.learn(file.text)
    return hidden


def mask_texts(
    texts: Mapping[str, str], files: Mapping[str, File], earlier: Mapping[str, File], hidden: Hidden
) -> dict[str, str]:
    """The texts that were just read. A private file stays masked when it is opened up, and so does a copy of it."""
    done = {}
    for path, text in texts.items():
        old = earlier[path].text if path in earlier else ""
        if is_private(path, files) or (has_stand_in(old) and masked(path, old, hidden.fingerprint) == old):
            done[path] = masked(path, text, hidden.fingerprint)
            hidden.learn(done[path])
    for path in texts.keys() - done.keys():
        text = texts[path]
        if earlier and style_of(path, text) == "settings":
            text = hidden.mask_lines(text, but=earlier[path].text.splitlines() if path in earlier else ())
        done[path] = hidden.mask_words(text)
    return done


def align(snapshots: Sequence[Snapshot], fingerprint: Fingerprint) -> None:
    """Mask in all of them what one would mask, so that neither a mode nor a snapshot's age looks like new content."""
    texts = [{path: file for path, file in it.files.items() if file.details.text} for it in snapshots]
    private = {path for it, files in zip(snapshots, texts, strict=True) for path in files if is_private(path, it.files)}
    versions = {(path, file.text) for files in texts for path, file in files.items()}
    differing = {
        path for files in texts[1:] for path, file in files.items() if texts[0].get(path, file).text != file.text
    }

    new = {}
    for path, text in versions:
        if path in private or path in differing:
            plain = redact(text, path=path) if path in differing else text
            new[path, text] = masked(path, plain, fingerprint) if path in private else plain
    hidden = Hidden(fingerprint)
    for version in versions:
        hidden.learn(new.get(version, version[1]))
    for (path, text), shown in new.items():
        new[path, text] = shown if path in private else hidden.mask_words(shown)

    for snapshot, files in zip(snapshots, texts, strict=True):
        for path, file in files.items():
            if (shown := new.get((path, file.text), file.text)) != file.text:
                snapshot.files[path] = file._replace(details=file.details._replace(text=shown))
        _align_entries(snapshot, private, differing, hidden)


def _align_entries(snapshot: Snapshot, private: set[str], differing: set[str], hidden: Hidden) -> None:
    """What the probes read out of those texts, and is compared as text."""

    def shown(path: str, text: str) -> str:
        text = redact(text, path=path) if path in differing and not re.search(r"\[redacted\]", text) else text
        if path in private and text != path:
            return masked(path, text, hidden.fingerprint)
        return hidden.mask_words(text) if path in differing else text

    state = snapshot.state
    jobs = {}
    for key, job in state.jobs.items():
        command = shown(job.file, job.command)
        jobs[key.removesuffix(job.command) + command if key.endswith(job.command) else key] = job.model_copy(
            update={"command": command}
        )
    state.jobs = jobs
    state.sudo = {shown(rule.file, line): rule for line, rule in state.sudo.items()}
    state.authorized_keys = {
        name: key.model_copy(update={"options": shown(key.file, key.options)})
        for name, key in state.authorized_keys.items()
    }
    for name, process in state.processes.items():
        state.processes[name] = process.model_copy(update={"command": hidden.mask_words(process.command)})
