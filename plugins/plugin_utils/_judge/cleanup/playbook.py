"""Writing the playbooks. Whatever came from a node is tagged `!unsafe`, so that Ansible never templates it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import yaml

from ..._model.finding import Finding
from ..._model.run import RunFolder
from ..._model.snapshot import read_header
from ..._model.tree import within
from ..node import NodeVerdict
from .choice import Choice
from .model import Rewrite, Step, in_order, title_of
from .quarantine import QUARANTINE, batch_of
from .script import call_of, program
from .steps import Steps

_CLEANUP = f"""\
---
# Format 2. Sets aside what Aftermath has evidence to call litter. Nothing runs it for you. Read it, and then:
#   ansible-playbook -i INVENTORY --check --diff cleanup.yml
# Nothing is deleted. It goes to {QUARANTINE} on each host, which only root can enter, and
# restore.yml puts it back. Stray secrets stay there too, so empty the quarantine once you are sure:
#   ansible -i INVENTORY HOSTS --become -m ansible.builtin.file -a 'path={QUARANTINE} state=absent'
"""
_RESTORE = f"""\
---
# Format 1. Puts back what cleanup.yml has set aside since the baseline. It overwrites nothing that is newer.
#   ansible-playbook -i INVENTORY restore.yml
# For an earlier baseline, add -e aftermath_batch=NAME, with the name of a folder in {QUARANTINE}.
"""
_HEADINGS = {
    "chosen": "Set aside:",
    "offered": """Left for you to decide. To take one too: -e '{"aftermath_also": ["SUBJECT"]}'""",
    "by_hand": "Left for you to decide, and to undo by hand:",
}
_NO_WORK = {"name": "Change nothing", "hosts": "localhost", "gather_facts": False, "tasks": []}
_OWN = "__aftermath_hosts[inventory_hostname]"
_ALSO = "[aftermath_also | default([])] | flatten"
_MODE = "{{ 'check' if ansible_check_mode else 'run' }}"


class _Literal(str):
    """Text that Ansible must leave as it is."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _unsafe(dumper: _Dumper, text: _Literal) -> yaml.ScalarNode:
    return dumper.represent_scalar("!unsafe", str(text), style="|" if text.count("\n") > 1 else '"')


_Dumper.add_representer(_Literal, _unsafe)


class Cleanup:
    def __init__(self) -> None:
        self._hosts: dict[str, dict[str, Any]] = {}
        self._lists: dict[str, list[str]] = {key: [] for key in _HEADINGS}

    def add(self, verdict: NodeVerdict) -> None:
        case = verdict.case
        steps = Steps(case.baseline, case.after)
        findings = [it for it in verdict.findings if not it.evidence.get("needed")]
        litter = Choice(steps, case.after, case.edits, findings).litter()
        chosen = [finding for finding, _ in litter]
        self._lists["chosen"] += (f"{_line(finding)}: {reason}" for finding, reason in litter)
        by_subject: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            if not finding.waived and finding not in chosen:
                by_subject[finding.subject].append(finding)
        unasked = steps.undoing(chosen)
        every = list(unasked)
        subjects: dict[str, list[str]] = defaultdict(list)
        for step in unasked:
            subjects[step.name] += (it.subject for it in chosen if within(it.subject, step.subject))
        for subject, own in by_subject.items():
            offered = steps.undoing(own)
            every += offered
            for step in offered:
                subjects[step.name].append(subject)
            listed = own if offered else [it for it in own if it.counts]
            self._lists["offered" if offered else "by_hand"] += dict.fromkeys(map(_line, listed))
        if every:
            names = {step.name for step in unasked}
            entries = [_entry(step, step.name in names, subjects[step.name]) for step in in_order(every)]
            self._hosts[verdict.node] = {"batch": batch_of(case.baseline.header), "steps": entries}

    def text(self) -> str:
        lists = "".join(
            f"#\n# {_HEADINGS[key]}\n" + "".join(f"#   {ascii(line)[1:-1]}\n" for line in lines)
            for key, lines in self._lists.items()
            if lines
        )
        check_names = {
            "name": "Refuse a subject that has no step",
            "ansible.builtin.assert": {
                "that": "__aftermath_unknown | length == 0",
                "fail_msg": "aftermath_also names what has no step here: {{ __aftermath_unknown | join(', ') }}",
                "quiet": True,
            },
            "vars": {
                "__aftermath_unknown": f"{{{{ {_ALSO} | difference(__aftermath_hosts.values()"
                " | map(attribute='steps') | flatten | map(attribute='subjects') | flatten) }}"
            },
        }
        each = f"{{% for step in {_OWN}.steps if step.unasked or step.subjects | intersect({_ALSO}) %}}"
        show_diffs = {
            "name": "Show the edits that are taken back",
            "ansible.builtin.debug": {"msg": "{{ item.diff.splitlines() }}"},
            "loop": f"{{{{ {_OWN}.steps | selectattr('diff', 'defined') }}}}",
            "loop_control": {"label": "{{ item.does }}"},
            "when": ["ansible_diff_mode", f"item.unasked or item.subjects | intersect({_ALSO}) | length > 0"],
        }
        running = _running("Set aside", f"{_OWN}.batch", each + "{{ step.call }}{% endfor %}")
        return _CLEANUP + lists + _play("Clean up", self._hosts, [check_names, show_diffs, *running])


def restore_text(run: RunFolder) -> str:
    """Each host's manifest says what to put back, so a later verdict, even on other hosts, takes nothing away."""
    files = {host: run.snapshot_file(host, "baseline") for host in run.read_trial().nodes}
    headers = {host: read_header(path) for host, path in files.items() if path.exists()}
    hosts = {host: {"batch": batch_of(header)} for host, header in headers.items() if header.examined}
    tasks = _running("Put back", f"aftermath_batch | default({_OWN}.batch)", "put_back\n")
    return _RESTORE + _play("Restore", hosts, tasks)


def _line(finding: Finding) -> str:
    return f"{finding.node}: {finding.rule} {finding.subject}"


def _entry(step: Step, unasked: bool, subjects: list[str]) -> dict[str, Any]:
    entry = {"does": _Literal(title_of(step)), "unasked": unasked, "subjects": list(map(_Literal, subjects))}
    if isinstance(step, Rewrite):
        entry["diff"] = _Literal(step.diff)
    return entry | {"call": _Literal(call_of(step))}


def _running(name: str, batch: str, calls: str) -> list[dict[str, Any]]:
    script = f"{{{{ __aftermath_program }}}}begin {QUARANTINE} {{{{ {batch} | quote }}}} {_MODE}\n{calls}finish"
    return [
        {
            "name": name,
            "ansible.builtin.command": {"cmd": "sh -s", "stdin": script},
            "check_mode": False,
            "register": "__aftermath_ran",
            "changed_when": False,
            "failed_when": "__aftermath_ran.rc != 0 and __aftermath_ran.stdout is not search('(?m)^(refused|failed) ')",
        },
        {
            "name": "Report each step",
            "ansible.builtin.debug": {"msg": "{{ item.split(' ', 2)[2] }}"},
            "loop": "{{ __aftermath_ran.stdout_lines }}",
            "loop_control": {"label": "{{ item.split(' ')[0] }}"},
            "changed_when": "item.startswith('changed ')",
            "failed_when": "item.startswith(('refused ', 'failed '))",
        },
    ]


def _play(name: str, hosts: Mapping[str, dict[str, Any]], tasks: list[dict[str, Any]]) -> str:
    play = {
        "name": name,
        "hosts": list(map(_Literal, hosts)),
        "gather_facts": False,
        "become": True,
        "tasks": tasks,
        "vars": {"__aftermath_hosts": dict(hosts), "__aftermath_program": _Literal(program())},
    }
    return yaml.dump([play if hosts else _NO_WORK], Dumper=_Dumper, sort_keys=False, width=1000)
