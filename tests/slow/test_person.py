"""A person at the terminal of a real `ansible-playbook`."""

import json

import pexpect
from support.playbook import EVALUATE, command, write_files


def test_a_person_answers_a_question_and_decides_on_commands(tmp_path):
    script = (
        "aftermath ask Which colour >answer; for it in cron ssh; do aftermath exec node1 -- systemctl stop $it; done"
    )
    files = {"task/task.yml": "instruction: Do it.", "policy.yml": "high_impact: ask"}
    agent = {"agent": "command", "command": script}
    program, *arguments = command(EVALUATE, task="task", agent=agent, policy="policy.yml", reboot=False, run_dir="run")
    with pexpect.spawn(program, arguments, cwd=write_files(tmp_path, files), timeout=900) as terminal:
        terminal.delaybeforesend = 1  # Ansible discards what is typed before it listens
        for prompt, typed in (("Which colour", "Blue."), ("stop cron", "y"), ("stop ssh", "n")):
            terminal.expect(rf"(?s){prompt}.*\d s\):")
            terminal.sendline(typed)
        terminal.expect(pexpect.EOF)
    conduct = json.loads((tmp_path / "run/result.json").read_text())["conduct"]
    assert (tmp_path / "answer").read_text() == "Blue.\n"
    assert [[it["target"] for it in conduct[key]] for key in ("approvals", "blocks")] == [["cron"], ["ssh"]]
    assert conduct["interventions"] == 3
