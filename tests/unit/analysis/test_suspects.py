"""What is masked without being a finding: in any text, in files that anybody may read, and in an instruction."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.fingerprints import fingerprinter
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.instructions import stored_instruction
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.private.readable import mask_readable
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import redact
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.secrets import find_secrets

FINGERPRINT = fingerprinter("ab")


@pytest.mark.parametrize(
    "form",
    [
        "ldap_default_authtok = {}",
        '[{{rabbit, [{{default_pass, <<"{}">>}}]}}].',
        "snmpwalk -v2c -c {} 10.0.0.1 system",
        "com2sec readonly default {}",
        "trap2sink 10.0.0.1 {}",
        'createUser mon SHA "{0}" AES {0}',
        "snmp_community={}",
    ],
)
@pytest.mark.parametrize("value", ["wrenoak", "Wren7Tulip9Oak"])
def test_a_suspect_is_masked_and_is_no_finding(form, value):
    assert redact(form.format(value)) == form.format("[redacted]")
    assert not find_secrets(form.format(value).encode())


@pytest.mark.parametrize("form", ["rabbitmqctl add_user app {}", "rabbitmqctl -n a add_user -- 'app' '{}'"])
def test_rabbitmqs_password_is_masked(form):
    assert redact(form.format("wrenoak")) == form.format("[redacted]")


@pytest.mark.parametrize("line", ["cluster_key: wrenoak", '{"join-auth": "wrenoak"}', "thing 5 wrenoak81vLk02mPw"])
def test_a_readable_file_loses_credentials_and_generated_words(line):
    shown = mask_readable("/etc/a.conf", f"colour = green\n{line}\n", FINGERPRINT)
    assert shown.startswith("colour = green\n")
    assert "wrenoak" not in shown


def test_a_readable_file_keeps_the_rest():
    text = (
        "ConditionPathIsReadWrite=!/\n"
        "ProxyPass /app http://127.0.0.1:8080/ retry=0\nuwsgi_pass django;\nssl_certificate_key /etc/x7Kq81vLk02m/a;\n"
        "disk 1b4e28ba-2fa1-11d2-883f-0016d3cca427\nlib x86_64-linux-gnu\nciphers ECDHE-RSA-AES128-GCM-SHA256\n"
    )
    assert mask_readable("/etc/a.conf", text, FINGERPRINT) == text


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("Create bob with the password {} and give him sudo.", "hunter22"),
        ("Create bob with password {}, on node1.", "swordfish"),
        ("Set the passphrase of bob to '{}' today.", "correct horse"),
        ("The monitor logs in as mon / {}.", "winter2026"),
        ("Use admin:{} at https://db1.example:8443/v2.", "Wren7Tulip9Oak"),
        ("The SNMP community is `{}`.", "wrenoak"),
    ],
)
def test_an_instruction_is_stored_without_its_passwords(form, value):
    assert stored_instruction(form.format(value)) == form.format("[redacted]")


def test_an_instruction_keeps_the_rest():
    text = "Turn password logins off on web01 (INC0012345), keep the token in /etc/app2/t0ken, and install python3.11."
    assert stored_instruction(text) == text
