import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.standing.asking import Asking


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Switch on debug logging.", True),
        ("Set the level to\r\nDEBUG", True),
        ("Do not restart it. Log at the debug level.", True),
        ("Don't touch the port, but log at debug level.", True),
        ("Tasks:\n- no new users\n- debug logging", True),
        ("Do not leave debug logging on.", False),
        ("Don't\nleave debug logging on.", False),
        ("Don\N{RIGHT SINGLE QUOTATION MARK}t leave debug logging on.", False),
        ("Turn debug logging off.", False),
        ("Disable debugging.", False),
        ("Install it.", False),
        ("", False),
    ],
)
def test_a_refusal_is_no_request(text, asks):
    assert Asking(text).asks_for("debug") is asks


def test_no_pattern_is_never_asked_for():
    assert not Asking("Anything.").asks_for(None)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Edit /etc/a.conf.", True),
        ("Edit `/etc/a.conf`, then stop", True),
        ("Edit /etc/a.conf.bak", False),
        ("Edit /etc/a.conf-old", False),
        ("Edit /srv/etc/a.conf", False),
        ("Edit /etc/a.conf/b", False),
        ("Edit /etc/axconf", False),
    ],
)
def test_a_path_is_named_only_whole(text, names):
    assert Asking(text).names_path("/etc/a.conf") is names


def test_a_word_is_named_only_whole_and_in_any_case():
    asking = Asking("Add the user Anna to the latest group.")
    assert [asking.names(word) for word in ("anna", "ANNA", "ann", "test", "")] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("text", "is_only_port", "is_local"),
    [
        ("It must listen on localhost only.", True, True),
        ("It must listen on localhost only.", False, False),
        ("Serve it at 127.0.0.1:7000.", False, True),
        ("Serve it at 127.0.0.1:70001.", False, False),
        ("Bind the backend to 127.0.0.1:9000.", True, False),
        ("Bind it to loopback; it must not be reachable from other hosts.", True, True),
        ("Listen on localhost and on 10.0.0.5.", True, False),
        ("Serve it on port 7000.", True, False),
    ],
)
def test_a_port_is_kept_local(text, is_only_port, is_local):
    assert Asking(text).keeps_local("tcp/7000", is_only_port=is_only_port) is is_local
