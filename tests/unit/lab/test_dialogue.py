"""Console dialogues against scripted consoles, which follow the vendors' sources and are not the systems."""

import asyncio
import base64
import itertools
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.imagefile import Exchange
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.imported import dialogue, login
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import NodeUnreachableError

KEY = "ssh-ed25519 " + "A" * 68


class Scripted:
    """Echoes each line that is typed, and then shows its next screen. The last screen repeats."""

    def __init__(self, screens):
        self.console, self.typed = dialogue.SerialConsole(), b""
        self._screens = itertools.chain(screens, itertools.repeat(screens[-1]))
        self.console.connection_made(self)
        self._show()

    def write(self, keys):
        self.typed += keys
        self.console.data_received(keys.replace(b"\r", b"\r\n"))
        if keys.endswith(b"\r"):
            self._show()

    def _show(self):
        self.console.data_received(next(self._screens).encode())


@pytest.fixture
def talk(monkeypatch):
    monkeypatch.setattr(dialogue, "_POLL", 0)
    monkeypatch.setattr(dialogue, "_BURST_PAUSE", 0)

    def talk(exchanges, *screens):
        system, ticks = Scripted(screens), itertools.count()
        values = login.placeholders(KEY)
        asyncio.run(dialogue.converse(system.console, exchanges, values, timeout=50, clock=lambda: next(ticks)))
        return system.typed.decode().split("\r")[:-1]

    return talk


def test_each_line_waits_for_a_prompt_of_its_own(talk):
    exchanges = [Exchange(expect="# $", send=["one {{key_type}} $(x) \\1", "two", "three"])]
    with pytest.raises(NodeUnreachableError, match=r"Step 1 .* waited 50 s for `# \$`"):
        talk(exchanges, "\x1b[1mroot# \x1b[6n", "root# ", "busy")
    assert talk(exchanges, "# ") == ["one ssh-ed25519 $(x) \\1", "two", "three"]


def test_the_last_screen_is_short_and_plain():
    console = dialogue.SerialConsole()
    console.data_received(b"".join(b"\x1b[31mline %d\r\n" % number for number in range(99)))
    assert console.last_screen().splitlines() == [f"line {number}" for number in range(74, 99)]


@pytest.mark.parametrize("confirms", [True, False])
def test_vyos_is_installed_whether_or_not_it_asks_twice(talk, confirms):
    logging_in = ["\nvyos login: ", "Password: ", "\x1b[?2004hvyos@vyos:~$ "]
    installer = {
        "Would you like to continue? [y/N] ": "y",
        "What would you like to name this image? (Default: 1.5) ": "",
        'Please enter a password for the "vyos" user: ': "vyos",
        **({'Please confirm password for the "vyos" user: ': "vyos"} if confirms else {}),
        "What console should be used by default? (K: KVM, S: Serial)? (Default: K) ": "S",
        "Which one should be used for installation? (Default: /dev/vda) ": "",
        "Installation will delete all data on the drive. Continue? [y/N] ": "y",
        "Would you like to use all the free space on the drive? [Y/n] ": "y",
        "Which file would you like as boot config? (Default: 1) ": "",
    }
    screens = [*logging_in, *installer, "The image installed successfully; please reboot now.\nvyos@vyos:~$ "]
    screens += [*logging_in, logging_in[-1], *["[edit]\nvyos@vyos# "] * 8, "vyos@vyos:~$ "]
    typed = talk(load_definition("vyos").console, *screens)
    assert typed[3 : 4 + len(installer)] == [*installer.values(), "reboot now"]
    assert typed[-5].endswith("aftermath key " + KEY.split()[1])
    assert typed[-4:] == ["commit", "save", "exit", "exit"]


def test_a_login_that_fails_is_tried_again(talk):
    screens = ["sonic login: firsttime_exit", "Password: \nrc.local: done", "\nLogin incorrect\nsonic login: "]
    typed = talk(load_definition("sonic").console, *screens, "Password: ", "admin@sonic:~$ ")
    assert (typed[:2], KEY in typed[4]) == (typed[2:4], True)


def test_openwrt_is_left_alone_until_its_network_is_there(talk):
    console, start = (
        load_definition("openwrt").console,
        ["Please press Enter to activate this console.\n", "root@(none):/# "],
    )
    with pytest.raises(NodeUnreachableError, match="network is there"):
        talk(console, *start)
    typed = talk(console, *start, "network is there\nroot@OpenWrt:/# ", "root@OpenWrt:/# ")
    assert any(KEY in line for line in typed)
    assert subprocess.run(["sh", "-n"], input="\n".join(typed), text=True).returncode == 0


def test_sonic_may_demand_a_new_password(talk):
    change = ["Current password: ", "New password: ", "Retype new password: "]
    typed = talk(load_definition("sonic").console, "sonic login: ", "Password: ", *change, "admin@sonic:~$ ")
    assert (typed[2], typed[3]) == (typed[1], typed[4])
    assert KEY in typed[5]


def test_what_is_typed_into_opnsense_lets_the_key_in(talk, tmp_path):
    shell = "root@OPNsense:~ # "
    screens = ["Press any key to start\r\n\r\nlogin: ", "Password:", "Enter an option: ", shell, *[">>> "] * 12]
    typed = talk(load_definition("opnsense").console, *screens, shell, "\nlogin: ")
    saved = tmp_path / "config.xml"
    saved.write_text(
        "<opnsense><system><user><name>root</name><authorizedkeys/></user></system>"
        "<interfaces><lan><ipaddr>192.168.1.1</ipaddr></lan></interfaces></opnsense>"
    )
    subprocess.run([sys.executable, "-c", "\n".join(typed[4:-1]).replace("/conf/config.xml", str(saved))], check=True)
    tree = ElementTree.parse(saved)
    assert [base64.b64decode(it.text).decode() for it in tree.findall("system/user/authorizedkeys")] == [KEY]
    assert (tree.findtext("interfaces/lan/ipaddr"), tree.findtext("system/ssh/enabled")) == ("dhcp", "enabled")
    assert max(map(len, typed)) < 120

    (script,) = (definition := load_definition("opnsense")).scripts
    subprocess.run(["sh", "-ec", script.replace("/conf/config.xml", str(saved))], check=True)
    assert (ElementTree.parse(saved).findtext("system/firmware/mirror"),) == definition.mirrors
