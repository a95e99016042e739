"""An `ansible-playbook` of its own, followed through ansible-runner's events. Its environment reaches no file."""

from __future__ import annotations

import os
import re
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .._analysis.redaction import redact
from .._model import vault
from .._model.files import in_memory
from . import noting
from .programs import dying_with_us

SETTINGS = {
    "ANSIBLE_FORCE_COLOR": "false",
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_STDOUT_CALLBACK": "default",  # ansible-runner builds on it, and under AWX it would be ansible-runner's own
    "ANSIBLE_LOCALHOST_WARNING": "false",
    "ANSIBLE_INVENTORY_UNPARSED_WARNING": "false",
}
_LONGEST_REASON = 1500
_VAULT_SETTINGS = ("ANSIBLE_VAULT_PASSWORD_FILE", "ANSIBLE_VAULT_IDENTITY_LIST", vault.HANDED_DOWN)
_TASK_STARTS = ("playbook_on_task_start", "playbook_on_handler_task_start")
_FAILURES = ("runner_on_failed", "runner_item_on_failed", "runner_on_unreachable")


class Complaint:
    """Keeps the last thing that Ansible gave as a reason to fail."""

    def __init__(self) -> None:
        self.text = self.place = ""

    def hear(self, event: Mapping[str, Any]) -> bool:
        """Returns that the event need not be stored."""
        said, data = re.sub(r"\x1b\[[\d;]*m", "", str(event.get("stdout", ""))).strip(), event.get("event_data", {})
        if event.get("event") in _FAILURES and not data.get("ignore_errors"):
            result, place = data.get("res") or {}, f"TASK [{data.get('task')}] on {data.get('host')}"
            if not ("results" in result and place == self.place):  # an item has said more than its loop does
                words = (str(result[key]) for key in ("msg", "reason", "stderr", "censored") if result.get(key))
                self.place, self.text = place, (" ".join(words) or said)[:_LONGEST_REASON]
        elif not self.place and (self.text or re.match(r"\[?ERROR", said)):
            self.text = f"{self.text} {said}".strip()[:_LONGEST_REASON]
        return False

    def __str__(self) -> str:
        return redact(f"{self.place}: {self.text}" if self.place else re.sub(r"^\[?ERROR[]:!]* *", "", self.text))


def run(
    words: Sequence[str | Path],
    *,
    cwd: Path,
    scratch: Path,
    environment: Mapping[str, str | None],
    variables: bytes = b"{}",
    on_task: Callable[[str], None] = lambda name: None,
    is_cancelled: Callable[[], bool] = lambda: False,
    notes: Path | None = None,
) -> Complaint | None:
    """Return why it failed, if it did. It gets our vault passwords and environment, less what `environment` unsets.

    `variables` are JSON, and may hold secrets. Ansible takes only a real file, which goes as soon as it is read.
    `notes` is a file in which to note what it reads.
    """
    import ansible_runner  # slow to import, and many trials need none

    complaint = Complaint()

    def hear(event: Mapping[str, Any]) -> bool:
        if event.get("event") == "playbook_on_start":
            file.unlink(missing_ok=True)
        elif event.get("event") in _TASK_STARTS:
            on_task(redact(str(event["event_data"].get("name"))))
        return complaint.hear(event)

    with ExitStack() as stack:
        private = stack.enter_context(tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True))
        (file := Path(private, "variables.json")).write_bytes(variables)
        config = ansible_runner.RunnerConfig(
            private,
            playbook="-",
            envvars=SETTINGS,
            settings={"pexpect_timeout": 0.2, "suppress_output_file": True},
            fact_cache_type=None,
            quiet=True,
        )
        config.prepare()
        # It would turn host key checking off, whatever ansible.cfg says.
        own = {"ANSIBLE_HOST_KEY_CHECKING": os.environ.get("ANSIBLE_HOST_KEY_CHECKING"), **environment}
        own |= dict.fromkeys(_VAULT_SETTINGS)
        config.env = {name: value for name, value in (config.env | own).items() if value is not None}
        ids = [f"--vault-id={name}@{stack.enter_context(in_memory(value))}" for name, value in vault.passwords()]
        ansible = [noting.__file__, str(notes)] if notes else ["-m", "ansible"]
        playbook = [sys.executable, "-P", *ansible, "playbook", *ids, "-e", f"@{file}", *map(str, words)]
        # On ansible-runner's terminal, a prompt would wait for ever.
        config.command, config.cwd = dying_with_us("sh", "-c", 'exec "$@" </dev/null', "sh", *playbook), str(cwd)
        # There it writes the whole environment.
        Path(config.artifact_dir, "command").symlink_to(stack.enter_context(in_memory()))
        _, status = ansible_runner.Runner(config, event_handler=hear, cancel_callback=is_cancelled).run()
    complaint.text = complaint.text or f"ansible-playbook ended with status {status}."
    return None if status == 0 else complaint


def literal(value: Any) -> Any:
    """Mark all text in a variable's value, so that Ansible does not read it as a template."""
    if isinstance(value, Mapping):
        return {key: literal(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [literal(item) for item in value]
    return {"__ansible_unsafe": value} if isinstance(value, str) else value
