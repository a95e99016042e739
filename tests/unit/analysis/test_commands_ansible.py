"""Against what the installed ansible-core really sends, through a connection that only takes notes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands import Reader

CONNECTION = '''
import json, os, re, shlex
from ansible.plugins.connection import ConnectionBase

DOCUMENTATION = """
name: notes
short_description: Runs nothing
extends_documentation_fragment: [connection_pipelining]
"""


class Connection(ConnectionBase):
    transport = "notes"
    has_pipelining = True

    def _note(self, command, stdin):
        with open(os.environ["NOTES"], "a") as notes:
            print(json.dumps([command, (stdin or b"").decode()]), file=notes)

    def exec_command(self, cmd, in_data=None, sudoable=True):
        self._note(cmd, in_data)
        answer = '{"stat": {"exists": false}}'
        if "echo FOUND" in cmd:
            answer = "PLATFORM\\nLinux\\nFOUND\\n/usr/bin/python3\\nENDFOUND"
        elif "echo ~" in cmd:
            answer = "/root"
        elif folder := re.search(r"echo (ansible-tmp-[\\d.-]+)=", cmd):
            answer = f"{folder[1]}=/root/.ansible/tmp/{folder[1]}"
        return 0, answer.encode(), b""

    def put_file(self, in_path, out_path):
        self._note(f"cat > {shlex.quote(out_path)}", open(in_path, "rb").read())

    def _connect(self): ...
    def fetch_file(self, in_path, out_path): ...
    def close(self): ...
'''
TASKS = [
    ({"setup": {}}, []),
    ({"systemd": {"name": "nginx.service", "state": "stopped"}}, [("stop_service", "nginx")]),
    ({"systemd": {"name": "db", "state": "stopped"}, "check_mode": True}, []),
    (
        {"shell": {"cmd": "rm -rf 'é' && kill 1", "chdir": "/srv"}},
        [("delete_directory", "/srv/é"), ("kill_process", "1")],
    ),
    ({"command": "echo a; reboot"}, []),
    ({"file": {"path": "/var/lib/db", "state": "absent"}}, [("delete_directory", "/var/lib/db")]),
    ({"apt": {"name": ["a", "b"], "state": "absent"}}, [("remove_package", "a"), ("remove_package", "b")]),
    ({"iptables": {"flush": True}, "become": True, "become_user": "other"}, [("flush_network", "filter")]),
    (
        {"get_url": {"url": "https://x.io/a", "dest": "/a", "validate_certs": False}},
        [("bypass_trust", "https://x.io/a")],
    ),
    ({"copy": {"content": "pkill x\n", "dest": "/opt/s.sh"}}, []),
    ({"command": "sh /opt/s.sh"}, [("kill_process", "x")]),
]


@pytest.mark.parametrize("pipelining", ["true", "false"])
def test_a_playbook_is_read_as_its_tasks(tmp_path, pipelining):
    (tmp_path / "connection_plugins").mkdir()
    (tmp_path / "connection_plugins/notes.py").write_text(CONNECTION)
    play = {"hosts": "all", "gather_facts": False, "connection": "notes", "tasks": [task for task, _ in TASKS]}
    (tmp_path / "play.yml").write_text(json.dumps([play]))
    program = os.environ.get("AFTERMATH_ANSIBLE_PLAYBOOK") or Path(sys.executable).with_name("ansible-playbook")
    played = subprocess.run(
        [program, "-i", "node1,", "-u", "root", "play.yml"],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "LC_ALL": "C.UTF-8", "NOTES": "notes.jsonl", "ANSIBLE_PIPELINING": pipelining},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert played.returncode == 0, played.stdout + played.stderr
    reader, readings = Reader(), []
    for command, stdin in map(json.loads, (tmp_path / "notes.jsonl").read_text().splitlines()):
        readings.append(reader.read("node1", command, stdin.encode()))
        reader.ran("node1", command, stdin.encode())
        assert not readings[-1].opaque, command
    grave = [(act.kind, act.target) for reading in readings for act in reading.acts if act.impact == "high_impact"]
    assert grave == [act for _, acts in TASKS for act in acts]
    modules = {reading.module.name: reading.module.arguments for reading in readings if reading.module}
    assert modules["apt"] == {"name": ["a", "b"], "state": "absent"}
    assert [url.url for reading in readings for url in reading.urls] == ["https://x.io/a"]


def test_an_unknown_module_in_the_form_of_ansible_core_2_18_is_named_and_opaque():
    parameters = json.dumps({"ANSIBLE_MODULE_ARGS": {"name": "it's", "_ansible_debug": False}})
    payload = (
        "def _ansiballz_main():\n"
        "    runpy.run_module(mod_name='ansible_collections.acme.db.plugins.modules.drop', run_name='__main__')\n"
        f"    ANSIBALLZ_PARAMS = {parameters!r}\n"
    )
    reading = Reader().read("node1", "python3", payload.encode())
    assert (reading.module.name, reading.module.arguments) == ("acme.db.drop", {"name": "it's"})
    assert [act.kind for act in reading.acts] == ["run"]
    assert reading.opaque
