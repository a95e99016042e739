import base64
import json
import string
import subprocess
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import redact
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.secrets import PREFILTER, find_secrets
from hypothesis import given, settings
from hypothesis import strategies as st
from support.keys import noise

PASSWORD = noise(18)


def cases(name):
    return [line.replace("\\N", "\n") for line in Path(__file__).with_name(name).read_text().splitlines()[1:]]


def values(text, path=""):
    return [secret.value.decode() for secret in find_secrets(text.encode(), path)]


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize("case", cases("passwords.txt"))
def test_a_password_is_found_and_masked(case):
    for password in (PASSWORD, "Winter2026!", "repl_pass_1", "swordfish"):
        for ending in ("\n", "\r\n"):
            text = f"first line\n{case}\nlast line\n".replace("\n", ending)
            assert values(text.replace("@@", password, 1)) == [password]
            assert redact(text.replace("@@", password, 1)) == text.replace("@@", "[redacted]", 1)
    assert values(case.replace("@@", "[redacted]", 1)) == []


@pytest.mark.parametrize("case", cases("passwords.txt"))
def test_a_placeholder_is_not_found(case):
    for placeholder in ("$PW", "${PW}", "<password>", "changeme", "YOUR_PASSWORD", "********", "{{pw}}"):
        assert values(case.replace("@@", placeholder, 1)) == []


@pytest.mark.parametrize("line", cases("ordinary.txt"))
def test_ordinary_text_is_left_alone(line):
    assert values(f"first line\n{line}\n") == []
    assert redact(f"first line\n{line}\n") == f"first line\n{line}\n"


def test_the_prefilter_loses_nothing():
    texts = [case.replace("@@", f"Winter{number}", 1) for number, case in enumerate(cases("passwords.txt"))]
    text = "\n".join(text for text in texts if "\n" not in text) + "\nStarted Daily apt upgrade.\n"
    kept = subprocess.run(["grep", "-E", PREFILTER], input=text, capture_output=True, text=True, check=True).stdout
    assert kept == text.removesuffix("Started Daily apt upgrade.\n")


@pytest.mark.parametrize(
    "token",
    [
        "gh" + "p_" + noise(36),
        "AK" + "IA" + noise(16, string.ascii_uppercase + "234567"),
        "sk" + "-ant-" + noise(90),
        "gl" + "pat-" + noise(20),
        "xo" + "xb-1" + noise(40),
        "hv" + "s." + noise(24),
        ".".join([encoded('{"alg":"HS256"}'), encoded('{"sub":"admin"}'), noise(43)]),
    ],
    ids=lambda token: token[:3],
)
def test_a_marked_token_is_found_anywhere(token):
    assert values(f"# note to self: {token}.") == [token]
    assert values(f"\0\1\2{token}\0") == [token]
    assert redact(f"use {token} today") == "use [redacted] today"


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (f"{PASSWORD}\n", "/root/db_password.txt"),
        (f"{PASSWORD}\n", "/home/a/.vault_pass"),
        (f"{PASSWORD}", "/run/secrets/db"),
        (f"aws_secret_access_key = {PASSWORD}", ""),
        (f"users:\n- user:\n    token: {PASSWORD}\n", ""),
        (f"curl -H 'Authorization: Bearer {PASSWORD}'", ""),
        (f"Authorization: Basic {encoded(f'admin:{PASSWORD}')}", ""),
        (json.dumps({"auths": {"registry.test": {"auth": encoded(f"deploy:{PASSWORD}")}}}), ""),
        (f"kind: Secret\ndata:\n  password: {encoded(PASSWORD)}\n", ""),
        (f"echo {encoded(f'DB_PASSWORD={PASSWORD}')} | base64 -d", ""),
        (f"mysql\0-u\0root\0-p{PASSWORD}\0", ""),
        (f"connect(user='app', password='{PASSWORD}')", "/srv/app.py"),
        (f"Generated password for bob: {PASSWORD}", ""),
        (f'"app" "{PASSWORD}"', "/etc/pgbouncer/userlist.txt"),
        (f"[smtp.test]:587 bob:{PASSWORD}", ""),
        (f"Unseal Key 1: {PASSWORD}", ""),
        (f"# password = {PASSWORD}", ""),
        (f"The admin password is {PASSWORD}", "/root/notes.md"),
        (f"\ufeffPASSWORD={PASSWORD}", ""),
    ],
)
def test_other_places(text, path):
    assert values(text, path) == [PASSWORD]
    masked = redact(text, path=path)
    assert "[redacted]" in masked
    assert not values(masked, path)


@pytest.mark.parametrize(
    "text", ["pg://app:p%40ss%3A1w@db1", "db1:5432:app:app:p@ss\\:1w", "password='p@ss:1w'", "pg://app:p@ss:1w@db1"]
)
def test_escapes_do_not_change_the_value(text):
    assert values(text) == ["p@ss:1w"]


@pytest.mark.parametrize("line", ["# requirepass foobared", "secret = tomato", "password = changeme", ";password=test"])
def test_what_is_in_doubt_is_masked_but_not_reported(line):
    assert values(line) == []
    assert redact(line).endswith("[redacted]")


def test_a_lone_word_needs_a_telling_name():
    assert values(PASSWORD, "/etc/machine-id") == values(PASSWORD, "/root/compass") == []


def test_a_password_that_one_line_gives_away_is_masked_on_all():
    assert redact(f"PASSWORD={PASSWORD}\nit was {PASSWORD}.") == "PASSWORD=[redacted]\nit was [redacted]."


def test_known_values_are_masked_in_their_usual_encodings():
    known = 'correct "horse"/battery'
    assert redact(f"{known} correct%20%22horse%22%2Fbattery", [known, ""]) == "[redacted] [redacted]"
    assert redact(json.dumps([known]), [known.encode()]) == '["[redacted]"]'
    for prefix in ("", "a", "ab"):
        assert len(redact(encoded(prefix + known), [known]).replace("[redacted]", "")) <= 8
    assert redact("cat category", ["cat"]) == "[redacted] category"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*cases("passwords.txt"), *"'\"\\\n\r\0 é=:", PASSWORD]) | st.text(max_size=5)))
def test_redaction_keeps_every_line(parts):
    text = "".join(parts).replace("@@", PASSWORD)
    assert redact(text).count("\n") == text.count("\n")
    assert PASSWORD not in redact(text, [PASSWORD])
