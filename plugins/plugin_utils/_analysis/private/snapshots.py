"""Which texts of a snapshot are masked, and making snapshots comparable that were masked differently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..._model.snapshot import File, Snapshot
from ..._model.tree import ancestors
from ..devices.masking import masked as masked_tree
from ..redaction import redact
from ..secrets.values import MASK_TEXT
from .hidden import Hidden, has_stand_in
from .lines import Fingerprint, Masker
from .readable import mask_generated, mask_readable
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
        if is_private(path, files) or _is_masked(path, old, hidden.fingerprint):
            done[path] = masked(path, text, hidden.fingerprint)
            hidden.learn(done[path])
    readable = {path: mask_readable(path, texts[path], hidden.fingerprint) for path in texts.keys() - done.keys()}
    for path, text in readable.items():
        is_copy = earlier and style_of(path, text) == "settings"
        old_lines = earlier[path].text.splitlines() if path in earlier else ()
        done[path] = hidden.mask_words(hidden.mask_lines(text, but=old_lines) if is_copy else text)
    return done


def masked_like(path: str, text: str, model: str, hidden: Hidden) -> str:
    """Another version of a file, masked as `model` is, so that the two can be compared."""
    if _is_masked(path, model, hidden.fingerprint):
        return masked(path, text, hidden.fingerprint)
    return hidden.mask_words(mask_readable(path, text, hidden.fingerprint))


def masked_arguments(command: str, hidden: Hidden) -> str:
    return hidden.mask_words(mask_generated(command, hidden.fingerprint))


def align(snapshots: Sequence[Snapshot], fingerprint: Fingerprint) -> None:
    """Mask in all of them what one would mask, so that neither a mode nor a snapshot's age looks like new content."""
    versions: dict[str, dict[str | None, str]] = defaultdict(dict)
    private, differing = set(), set()
    for snapshot in snapshots:
        for path, file in snapshot.files.items():
            if text := file.text:
                if is_private(path, snapshot.files):
                    private.add(path)
                if any(text != other for other in versions[path].values()):
                    differing.add(path)
                versions[path][file.digest or text] = text  # the same content, as it was last masked

    hidden = Hidden(fingerprint)
    for path, texts in versions.items():
        for content, text in texts.items():
            plain = redact(text, path=path) if path in differing else text
            if path in private or path in differing:
                texts[content] = (masked if path in private else mask_readable)(path, plain, fingerprint)
            hidden.learn(texts[content])

    for snapshot in snapshots:
        for path in (private | differing) & snapshot.files.keys():
            file = snapshot.files[path]
            text, shipped = versions[path].get(file.digest or file.text, ""), file.details.shipped
            if text and file.text:
                text = text if path in private else hidden.mask_words(text)
                shipped = masked(path, shipped, fingerprint) if shipped and path in private else shipped
                if (text, shipped) != (file.text, file.details.shipped):
                    snapshot.files[path] = file._replace(details=file.details._replace(text=text, shipped=shipped))
        _align_entries(snapshot, private, hidden)


def _is_masked(path: str, text: str, fingerprint: Fingerprint) -> bool:
    return has_stand_in(text) and masked(path, text, fingerprint) == text


def _align_entries(snapshot: Snapshot, private: set[str], hidden: Hidden) -> None:
    """What the probes read out of those texts, and is compared as text."""

    def shown(path: str, text: str) -> str:
        text = text if MASK_TEXT in text else redact(text, path=path)
        if path in private and text != path:
            return masked(path, text, hidden.fingerprint)
        return hidden.mask_words(mask_readable(path, text, hidden.fingerprint))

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
    if device := state.device:
        for layer in ("saved", "live", "staged"):
            if tree := getattr(device, layer):
                setattr(device, layer, masked_tree(device.system, tree, hidden.fingerprint))
    for name, process in state.processes.items():
        state.processes[name] = process.model_copy(update={"command": masked_arguments(process.command, hidden)})
