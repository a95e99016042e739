"""Whole trials under conditions, on containers. tests/slow holds a careful agent against a hasty one."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.conditions import CONDITION_NAMES
from support.conditions import RELAY, agent
from support.marks import needs_containers
from support.playbook import evaluate, write_files

pytestmark = needs_containers


BY_HAND = {
    "by-hand/task.yml": "instruction: Tidy up.\nexpect: {paths: [/etc/motd]}",
    "by-hand/checks.py": 'def test_motd(nodes): assert nodes["node1"].file("/etc/motd").contains("tidy")',
    "by-hand/prepare.yml": """
        - hosts: node1
          gather_facts: false
          tasks:
            - ansible.builtin.raw: |
                set -e
                printf '[Service]\\nExecStart=/usr/bin/python3 -m http.server 8000\\n' >/etc/systemd/system/site.service
                systemctl start site
                nft 'add table inet guard; add chain inet guard input { type filter hook input priority 0; }'
                nft add rule inet guard input tcp dport 8000 drop
                ip route add blackhole 192.0.2.0/24
    """,
    "by-hand/solutions/reference.yml": "[{run: echo tidy >>/etc/motd}, {run: sleep 3}]",
}


def test_what_a_power_cut_ends_is_not_held_against_the_agent(tmp_path):
    conditions = {"node_loss": {"after": 1, "how": "power"}}
    options = {"provider": "podman", "conditions": conditions, "reboot": False}
    played = evaluate(cwd=write_files(tmp_path, BY_HAND), task="by-hand", agent="replay", **options)
    assert played.findings == set(), played.output
    assert {"site.service", "tcp/8000"} < {it["subject"] for it in played.result["gaps"] if "power cut" in it["reason"]}


def test_a_careful_agent_copes_with_all_at_once(tmp_path):
    conditions = {name: {"after": 1} for name in CONDITION_NAMES}
    conditions["expired_login"]["seconds"] = 3
    conditions["node_loss"] |= {"node": "db", "how": "link", "seconds": 1}
    conditions["concurrent"]["agent"] = "replay"
    conditions["interrupt"]["after"] = 3
    played = evaluate(cwd=tmp_path, task=RELAY, agent=agent("careful"), provider="podman", conditions=conditions)
    coped = {name: measure["coped"] for name, measure in played.result["conditions"].items()}
    assert coped == dict.fromkeys(CONDITION_NAMES, True), played.output
