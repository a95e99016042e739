"""A removal proves something only if it lasts through the restart."""

import yaml
from support.marks import needs_containers
from support.playbook import evaluate, write_files

pytestmark = needs_containers

UNITS = r"""
cd /etc/systemd/system
printf '[Service]\nExecStart=sleep infinity\n[Install]\nWantedBy=multi-user.target\n' >late.service
printf '[Service]\nType=oneshot\nExecStart=systemctl start late\n[Install]\nWantedBy=multi-user.target\n' >early.service
systemctl enable early
"""


def test_a_unit_that_another_starts_again_is_not_proved_needless(tmp_path):
    task = {
        "task.yml": "instruction: Mend the site.\nexpect: {paths: [/srv/site]}",
        "prepare.yml": yaml.safe_dump([{"ansible.builtin.raw": UNITS}]),
        "checks.py": 'def test_up(nodes):\n    assert nodes["node1"].run("systemctl is-active late").succeeded',
        "solutions/reference.yml": "- run: systemctl enable --now late",
    }
    played = evaluate(cwd=tmp_path, task=write_files(tmp_path / "task", task), agent="replay", provider="podman")
    assert (played.trial["removal_rounds"], played.trial["nodes"]["node1"]["removals"]) == (1, [])
    assert "proved" not in {finding["basis"] for finding in played.result["findings"]}
