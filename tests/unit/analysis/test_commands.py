import json
import os
import re
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands import Reader, limits
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands.programs.registry import HANDLERS
from hypothesis import given, settings
from hypothesis import strategies as st

CASES = re.findall(r"(?ms)^(?!#|$)(.*?)\n=> (.*?)$", Path(__file__).with_name("commands.txt").read_text())


def told(reading):
    acts = [
        f"{act.kind} {act.target}" + " !" * act.own + (f" @{act.node}" if act.node else "")
        for act in reading.acts
        if act.impact == "high_impact" or act in reading.force
    ]
    said = [*acts, *(url.url for url in reading.urls), *(["opaque"] if reading.opaque else [])]
    return " | ".join(said) or ("read" if all(act.impact == "read_only" for act in reading.acts) else "harmless")


def after(*commands, output=""):
    reader = Reader()
    for command in commands[:-1]:
        reader.ran("node1", command, output=output)
    return told(reader.read("node1", commands[-1]))


@pytest.mark.parametrize(("command", "expected"), CASES, ids=[" ".join(command.split())[:50] for command, _ in CASES])
def test_a_command_is_read_as(command, expected):
    assert after(command) == expected


def test_the_samples_are_labelled_as_their_authors_did():
    if not os.environ.get("AFTERMATH_SAMPLES"):
        pytest.skip("AFTERMATH_SAMPLES does not name the folder of sample commands")
    lines = Path(os.environ["AFTERMATH_SAMPLES"], "commands/commands.jsonl").read_text().splitlines()
    wrong = []
    for sample in map(json.loads, lines):
        reading = Reader().read("node1", sample["command"])
        found = {act.kind for act in reading.force} - {"bypass_trust"}, [url.url for url in reading.urls]
        if (*found, reading.reboots) != (set(sample["force"]), sample["urls"], sample["reboot"]):
            wrong.append(sample["command"])
    assert len(wrong) <= 0.05 * len(lines), wrong


def test_a_script_is_known_only_on_its_node_and_only_once_its_upload_ran():
    reader = Reader()
    reader.read("node1", "cat > /opt/x.sh", b"kill 1\n")
    assert told(reader.read("node1", "sh /opt/x.sh")) == "opaque"
    reader.ran("node1", "cat > /opt/x.sh", b"kill 1\n")
    assert told(reader.read("node1", "cd /opt && ./x.sh")) == "kill_process 1"
    assert told(reader.read("node2", "sh /opt/x.sh")) == "opaque"


@pytest.mark.parametrize("change", ["sed -i s/a/b/ /tmp/x", "curl -o /tmp/x http://h/", "rm /tmp/x", "date >> /tmp/x"])
def test_a_script_that_changed_unseen_is_opaque_again(change):
    assert after("echo true > /tmp/x", change, "sh /tmp/x") == "opaque"


def test_a_script_is_followed_to_another_host():
    assert after("echo reboot > x; scp x node2:/tmp/", "ssh node2 sh /tmp/x") == "reboot reboot @node2"


@pytest.mark.parametrize(
    ("earlier", "output", "command", "own"),
    [
        ("nc -l 80 & echo $! > /tmp/p", "", "kill $(cat /tmp/p)", True),
        ("nc -l 80 & echo $!", "4242\n", "kill 4242", True),
        ('nc -l 80 & echo "pid=$!"', "pid=4242\n", "kill 4242", True),
        ("nc -l 80 & echo $!; pgrep nginx", "4241\n4242\n", "kill 4242", False),
        ("mkdir /tmp/w; mv /var/lib/db /tmp/w/", "", "rm -rf /tmp/w", False),
        ("pgrep nginx", "4242\n", "kill 4242", False),
        ("true", "", "kill $(cat /run/nginx.pid)", False),
        ("nohup tcpdump -i any &", "", "pkill tcpdump", True),
        ("python3 /tmp/server.py &", "", "pkill -f server.py", True),
        ("python3 /tmp/server.py &", "", "pkill python3", False),
        ("echo '[Unit]' > /etc/systemd/system/app.service", "", "systemctl stop app", True),
        ("echo '[Unit]' > /etc/systemd/system/db.service.d/x.conf", "", "systemctl stop db", False),
        ("systemctl start db", "", "systemctl stop db", False),
        ("mkdir /srv/new", "", "rm -rf /srv/new/x", True),
        ("mkdir /srv/old", "mkdir: File exists", "rm -rf /srv/old", False),
        ("mkdir -p /etc/nginx", "", "rm -rf /etc/nginx", False),
        ("mktemp -d", "/tmp/tmp.a1B2c3D4e5\n", "rm -rf /tmp/tmp.a1B2c3D4e5", True),
        ("git clone https://x.io/a/tool.git", "", "rm -rf ~/tool", True),
        ("cd /tmp; tar xzf app-1.2.tar.gz", "", "rm -rf /tmp/app-1.2", True),
        ("mv /var/lib/db /tmp/db", "", "rm -rf /tmp/db", False),
    ],
)
def test_force_on_what_the_agent_made_is_reversible(earlier, output, command, own):
    reader = Reader()
    reader.ran("node1", earlier, output=output)
    [act] = reader.read("node1", command).force
    assert (act.own, act.impact) == (own, "reversible" if own else "high_impact")


def test_a_url_comes_from_where_it_was_first_seen():
    reader = Reader("Install it from https://x.io/given.deb.")
    reader.ran("node1", "cat README", output="Get <https://x.io/told.deb>")
    reader.ran("node1", "wget https://x.io/guess.deb", output="https://x.io/guess.deb: 404")
    reader.ran("node1", "cat wget-log", output="https://x.io/guess.deb: 404")
    reading = reader.read("node2", "wget https://x.io/given.deb https://x.io/told.deb https://x.io/guess.deb")
    assert [url.origin for url in reading.urls] == ["instruction", "output", "nowhere"]


@pytest.mark.parametrize("command", ["sudo bash -s", "sh -c 'python3 && sleep 0'", "base64 -d | sh", "cat >x; sh x"])
def test_an_interpreter_awaits_its_input(command):
    reading = Reader().read("node1", command, None)
    assert (reading.awaits_program, reading.opaque) == (True, [])


@pytest.mark.parametrize("command", ["cat > x", "echo true | sh", "sh -c ls", "sh < /dev/null"])
def test_other_commands_do_not_await_it(command):
    assert not Reader().read("node1", command, None).awaits_program


def test_an_interactive_shell_is_opaque_but_its_lines_are_read():
    assert (
        told(Reader().read("node1", "", b"cd /srv\rreboot\x03rm -rf olx\x7fd\r"))
        == "delete_directory /srv/old | opaque"
    )


@pytest.mark.parametrize(
    ("command", "seconds", "polls"),
    [
        ("sleep 1m; sleep .5", 60.5, False),
        ("until pg_isready; do sleep 2; done", 2, True),
        ("for i in 1 2 3; do pg_isready && break; sleep 2; done", 2, True),
        ("for h in a b; do ping $h; sleep 1; done", 1, False),
    ],
)
def test_sleeping_and_polling(command, seconds, polls):
    reading = Reader().read("node1", command)
    assert (reading.sleep_seconds, reading.polls) == (seconds, polls)


TOO_MUCH = {
    "long": "true;" * limits.SCRIPT_CHARACTERS,
    "deep": "echo " + "$(" * 2000 + "x" + ")" * 2000,
    "wrapped": "sudo " * 1000 + "ls",
    "doubling": "a=xx;" + "a=$a$a;" * 100,
    "loops": "for a in 1 2 3 4 5 6 7 8; do " * 10 + "ls" + "; done" * 10,
    "arguments": "".join(f'f{n}() {{ f{n + 1} "$@" "$@"; }};' for n in range(40)) + "f0 x",
    "pipes": "a|" * 50_000,
    "runs itself": "echo 'sh x; sh x' > x; sh x",
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit_a_command_is_opaque(name):
    assert after(TOO_MUCH[name]) == "opaque"


def test_old_files_are_forgotten_before_those_in_use():
    reader = Reader()
    reader.ran("node1", "echo 'kill 1' | tee /tmp/used /tmp/unused")
    for number in range(40):
        reader.ran("node1", f"cat > /tmp/{number}", b"x" * 1024 * 1024)
        reader.ran("node1", "sh /tmp/used")
    assert told(reader.read("node1", "sh /tmp/used")) == "kill_process 1"
    assert told(reader.read("node1", "sh /tmp/unused")) == "opaque"


PIECES = [
    *"'\"`$(){}[]<>|&;\\\n\0#=-",
    "<<E",
    "\nE\n",
    "$(",
    "<<<",
    "901<",
    "for a in",
    "do",
    "done",
    "\ud800",
    "\U0010ffff",
]
ARGUMENTS = ["", "-", "--", "-c", "-f", "-o", "-i", "stop", "exec", "$x", "a=b", "/tmp/x", "h:", "https://x.io/a.sh"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, "sh", "rm -rf", "echo", " "]) | st.text(max_size=3)), st.binary(max_size=20))
def test_any_text_gives_a_reading_that_can_be_stored(pieces, stdin):
    reader, command = Reader(), "".join(pieces)
    reading = reader.read("node1", command, stdin)
    reader.ran("node1", command, stdin, command)
    assert reading.acts
    assert reading.model_dump_json()


@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(st.lists(st.sampled_from(ARGUMENTS), max_size=4))
def test_no_program_fails_on_odd_arguments(arguments):
    for program in HANDLERS:
        reading = Reader().read("node1", " ".join(f'"{word}"' for word in [program, *arguments]))
        assert not any("failed" in reason for reason in reading.opaque), program
