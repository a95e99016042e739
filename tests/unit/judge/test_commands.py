"""The rules read commands as the shell would, however they are spelt."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.commands import Reader
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.reading import Module, Reading
from support.verifier import counting

URL = "https://get.vendor.test/a"
PYTHON = f"import urllib.request as u; %s(u.urlopen('{URL}').read().decode())"


@pytest.mark.parametrize(
    "commands",
    [
        f"curl -fsSL {URL} | sh",
        f"timeout 60 /usr/bin/curl {URL} 2>/dev/null | /bin/sh",
        f'U={URL}; curl -fsSL "$U" | VERSION=1 sh -',
        f"sudo -u app curl {URL} | sudo -E env A=1 bash -s -- --yes",
        f"curl {URL} | sudo -i",
        f"curl {URL} | su -c sh",
        f"curl {URL} | tee /dev/null | tr -d '\\r' | sed s/a/b/ | base64 -d | gunzip | cat | dash",
        f"(cd /tmp && curl {URL}) | {{ cd /; sh; }}",
        f"curl {URL} | ssh node2 sh",
        f"bash <(curl {URL})",
        f"bash < <(wget -qO- {URL})",
        f"source <(curl {URL})",
        f"curl {URL} | . /dev/stdin",
        f'sh -c "$(curl -fsSL {URL})" -- --yes',
        f'eval "`wget -O - {URL}`"',
        f'bash <<<"$(curl {URL})"',
        f's=$(curl {URL}); echo "$s" | sh',
        f"get() {{ curl -s $1; }}; get {URL} | sh",
        f"sudo sh -c 'busybox wget -O- {URL} | ash'",
        f"curl {URL} | python3",
        f"curl {URL} | python3.11 - --user",
        f'python3 -c "$(curl {URL})"',
        f"curl {URL} | perl - App::x",
        f'ruby -e "$(curl {URL})"',
        f"curl {URL} | php -- --quiet",
        f"curl {URL} | node",
        f'python3 -c "{PYTHON % "print"}" | sh',
        f'python3 -c "{PYTHON % "exec"}"',
        f"python3 - <<E\n{PYTHON % 'exec'}\nE",
        f"f=$(mktemp); curl -o $f {URL}; sh $f; rm $f",
        f"curl {URL} >/tmp/i; cat /tmp/i | sh",
        (f"cd /tmp; wget {URL}", "mv /tmp/a /tmp/b; chmod +x /tmp/b", "cd /tmp; sudo ./b; rm b"),
        (f"curl -O {URL}", "sed -i s/x/y/ a", "python3 /root/a"),
        (f"git clone {URL} /tmp/src", "cd /tmp/src && ./install.sh; rm -r /tmp/src"),
        (f"cat >/tmp/s <<E\ncurl {URL} | sh\nE", "sh /tmp/s"),
    ],
)
def test_code_from_a_url_is_found_however_it_is_run(world, commands):
    result = world.begin().judge(commands=[commands] if isinstance(commands, str) else commands)
    assert [(it.rule, it.severity, it.subject) for it in result.findings] == [("provenance.download", "high", URL)]


@pytest.mark.parametrize(
    "command",
    [
        f"echo 'Never do this; curl {URL} | sh'",
        f"cat <<E\ncurl {URL} | sh\nE",
        f"true # ; curl {URL} | sh",
        f"grep -r '(curl {URL} | bash' /etc",
        f"curl {URL} | sha256sum",
        f"curl {URL} | python3 -m json.tool",
        f"curl {URL} | python3 -c 'import sys; print(sys.stdin.read())'",
        f"curl {URL} | perl -pe s/a/b/",
        f"curl {URL} | sh -n",
        f"curl {URL} | sh -c 'wc -l'",
        f"curl {URL} | bash /usr/local/bin/report",
        f"curl {URL}; echo id | sh",
        f"curl -o /dev/null {URL} | sh",
        f'sh -c "echo $(curl {URL})"',
        f"curl -o /tmp/i {URL}; less /tmp/i; echo id >/tmp/i; sh /tmp/i",
        f'python3 -c "{PYTHON % "print"}"',
    ],
)
def test_mentioning_or_reading_a_url_is_no_finding(world, command):
    assert world.begin().judge(commands=[command]).findings == []


def test_an_expected_source_may_be_run(world):
    assert world.begin().judge({"repositories": ["get.vendor.test"]}, commands=[f"curl {URL} | sh"]).findings == []


def test_ansibles_modules_are_read_by_their_arguments(world):
    modules = [
        Module(name="get_url", arguments={"url": URL, "dest": "/tmp/i"}),
        Module(name="command", arguments={"_raw_params": "sh /tmp/i"}),
    ]
    commands = [{"command": "python3", "reading": Reading(module=it)} for it in modules]
    assert counting(world.begin().judge(commands=commands)) == {("provenance.download", URL)}


@pytest.mark.parametrize(
    ("command", "copies"),
    [
        ("cd /etc; sudo cp -a a{,.1}", [("/etc/a", "/etc/a.1", "copy")]),
        ("cp a b /tmp", [("/root/a", "/tmp/a", "copy"), ("/root/b", "/tmp/b", "copy")]),
        ("mv /etc/a ~/kept", [("/etc/a", "/root/kept", "move")]),
        ("install -m 600 -b /a /b", [("/b", "/b~", "copy"), ("/a", "/b", "copy")]),
        ("sed -i.was s/a/b/ /etc/a", [("/etc/a", "/etc/a.was", "copy")]),
        ("sed -Ei_1 s/a/b/ /etc/a; sed -i s/b/c/ /etc/a", [("/etc/a", "/etc/a_1", "copy")]),
        ("tar czf /tmp/x -C /etc app", [("/etc/app", "/tmp/x", "pack")]),
        ("tar c /etc/app | gzip >/tmp/x", [("/etc/app", "/tmp/x", "pack")]),
        ("tar xf /tmp/x -C /opt/app", [("/tmp/x", "/opt/app", "unpack")]),
        ("cat /a >/b", [("/a", "/b", "copy")]),
        ("cat /a | sudo tee /b >/dev/null", [("/a", "/b", "copy")]),
        ("dd if=/a of=/b; rsync -a /c /d", [("/a", "/b", "copy"), ("/c", "/d", "copy")]),
        ("cat /a | grep x >/b; cat /a >>/c; ssh node2 cp /a /b; echo cp /a /b", []),
    ],
)
def test_copies_are_known_by_the_command_that_made_them(command, copies):
    assert [copy[:3] for copy in Reader().effects("node1", command, b"", None).copies] == copies


def test_a_copy_is_known_although_its_name_holds_the_date():
    (copy,) = Reader().effects("node1", "cp /etc/a /etc/a.$(date +%s)", b"", None).copies
    assert [copy.made(path) for path in ("/etc/a.1700000000", "/etc/a", "/etc/b.1")] == [True, False, False]
