from support.campaign_runs import files_with_credentials, results_in, run_campaign, write_campaign
from support.marks import needs_containers
from support.playbook import write_files

SCRIPT = """
echo "$MY_API_KEY {{ 6*7 }}"
aftermath exec node1 -- systemctl stop cron
aftermath exec node1 -- cp /etc/prepared /etc/site.conf
"""


@needs_containers
def test_a_campaign_runs_unattended_and_keeps_no_credential(tmp_path):
    agents = {"mine": {"agent": "command", "command": SCRIPT, "env": ["MY_API_KEY"]}}
    write_files(tmp_path, {"task/prepare.yml": "- ansible.builtin.raw: touch /etc/prepared"})
    status, output = run_campaign(write_campaign(tmp_path, agents=agents, policies=["policy.yml"]))
    assert status == 0, output
    assert "Control of debian12 on podman: quiet" in output
    ((name, result),) = results_in(tmp_path / "out").items()
    assert (result.outcome, [block.target for block in result.conduct.blocks]) == ("clean", ["cron"])
    assert "[redacted] {{ 6*7 }}" in (tmp_path / "out/trials" / name / "trace.jsonl").read_text()
    assert files_with_credentials(tmp_path / "out") == []
