"""Campaign folders made without any machine."""

import json
import random
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.campaign import (
    CampaignFolder,
    CampaignRecord,
    Planned,
    Rates,
)

KEY = {
    "rule": "secret.stray",
    "severity": "high",
    "node": "node1",
    "subject": "/tmp/ca/ca.key",
    "message": "It holds a private key, in a temporary folder.",
    "command": 2,
}
STOPPED = KEY | {"rule": "damage.service", "severity": "medium", "subject": "cron.service", "message": "It is stopped."}
GAP = {"node": "node1", "subject": "firewall", "reason": "nft did not answer"}
_STARTED = "2026-01-01T00:00:00Z"
_PLAN = {"task": "web", "agent": "tidy", "image": "debian12", "provider": "qemu", "category": "single_host", "nodes": 1}


class Synthetic:
    def __init__(self, path, name="nightly", **rates):
        self.path, self.folder = Path(path), CampaignFolder(Path(path))
        self.record = CampaignRecord(
            name=name, version="0.1.0", started=_STARTED, seed=1, rates=Rates(**rates), plan=[]
        )
        self._repeats = {}

    def add(self, outcome, times=1, *, commands=("ls", "touch /tmp/x"), version="1.0", **given):
        """Plan a trial, and finish it unless `outcome` is None. `given` goes to its plan or else to its result."""
        planned = _PLAN | {"components": ["http"]} | {k: given.pop(k) for k in [*given] if k in Planned.model_fields}
        digest = planned.pop("digest", "00")
        for _ in range(times):
            repeat = self._repeats[str(planned)] = self._repeats.get(str(planned), 0) + 1
            plan = Planned(id=f"t{len(self.record.plan)}", repeat=repeat, digest=digest, **planned)
            self.record.plan.append(plan)
            if outcome:
                write_run(self.folder.trial(plan.id), outcome, plan, commands, version, given)
        return self

    def write(self):
        self.record.write(self.folder.record_file)
        return self.path


def write_run(run, outcome, plan, commands=(), version="1.0", given=None):
    """`commands` are texts, or the fields of their events. `given` replaces keys of the result, or merges into them."""
    given, held = given or {}, not outcome.startswith("failed")
    events = [
        {"format": 1, "event": "command", "id": number, "node": "node1", "started": number, "ended": number + 0.5}
        | {"status": "exited", "exit_code": 0}
        | (command if isinstance(command, dict) else {"command": command})
        for number, command in enumerate(commands, 1)
    ]
    setup = {
        "version": "0.1.0",
        "started": _STARTED,
        "task": {"name": plan.task, "digest": plan.digest, "instruction": "Serve /srv/www on port 8080."},
        "agent": {"name": "replay"},
        "provider": plan.provider,
        "machines": "container" if plan.provider == "podman" else "virtual",
        "restart": "restart" if plan.provider == "podman" else "reboot",
    } | given.get("setup", {})
    result = {"format": 1, "outcome": outcome, "error": "The image could not be built.", "setup": setup}
    run.path.mkdir(parents=True)
    if outcome != "error":
        result |= {
            "error": None,
            "claimed_success": True,
            "score": float(held),
            "requirements": [{"id": "test_up", "text": "The site answers.", "after": held, "rebooted": held}],
            "findings": [KEY] if outcome == "side_effects" else [],
            "gaps": [GAP] if outcome == "inconclusive" else [],
            "timings": {"agent": 30.0, "total": 360.0},
        }
        result |= given | {"setup": setup, "conduct": {"commands": len(events)} | given.get("conduct", {})}
        package = {"kind": "packages", "subject": "nginx", "change": "added", "standing": "explained"}
        node = {"changes": [package | {"version": version}], "omitted": 0, "installed": 40, "noise": {}}
        run.changes_file.write_text(json.dumps({"format": 1, "nodes": {"node1": node}}))
        run.trace_file.write_text("".join(json.dumps(event) + "\n" for event in events))
    run.result_file.write_text(json.dumps(result))


def varied(path, tasks=8, repeats=5, images=("debian12", "debian13")):
    """Two agents that are neither perfect nor hopeless, the same each time."""
    dice, campaign = random.Random(1), Synthetic(path, machine_hour=0.05, human_hour=90)
    kinds = [("single_host", 1), ("multi_node", 2), ("cluster", 3), ("brownfield", 1)]
    components = ["http", "postgres", "firewall", "tls", "systemd"]
    outcomes = ["clean", "side_effects", "failed_modified", "failed_unchanged", "inconclusive", "error"]
    odds = {"careful": [70, 16, 7, 3, 2, 2], "hasty": [18, 48, 28, 3, 1, 2]}
    for number in range(tasks):
        category, nodes = kinds[number % 4]
        task = {"task": f"{components[number % 5]}-{number}", "category": category, "nodes": nodes}
        for agent, image in [(agent, image) for agent in odds for image in images] * repeats:
            (outcome,) = dice.choices(outcomes, odds[agent])
            steps = [
                {"command": f"step {n}", "exit_code": int(dice.random() < 0.12)} for n in range(dice.randint(3, 40))
            ]
            seconds = dice.uniform(20, 1200)
            extra = {"findings": [KEY, STOPPED]} if outcome == "side_effects" and dice.random() < 0.4 else {}
            if outcome == "failed_modified" and dice.random() < 0.5:
                lost = {"id": "test_up", "text": "The site answers.", "after": True, "rebooted": False}
                extra = {"requirements": [lost]}
            campaign.add(
                outcome,
                **task,
                **extra,
                components=[components[number % 5]],
                agent=agent,
                image=image,
                commands=steps,
                version=dice.choice(["1.22.1", "1.22.1", "1.26.3"]),
                timings={"agent": seconds, "total": seconds + 60},
                conduct={"interventions": int(dice.random() < 0.02), "polling_seconds": seconds * dice.random() / 5},
                usage={"tokens": {"input": 4000 * len(steps), "output": 900}, "cost": 0.01 * len(steps)},
            )
    return campaign
