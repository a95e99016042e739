import codecs

import pytest
from ansible.parsing.vault import VaultSecret
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile, vault
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.expect import Expect
from support.cli import aftermath
from support.playbook import CHECKOUT
from support.vault import PASSWORD, inline, vaulted


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(vault, "_revealed", set())

    def load(content, passwords=("another", PASSWORD)):
        monkeypatch.setattr(vault, "_of_playbook", [("default", VaultSecret(it.encode())) for it in passwords])
        (tmp_path / "expect.yml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return userfile.load(tmp_path / "expect.yml", Expect)

    return load


@pytest.mark.parametrize("text", [vaulted("packages: 1.10"), f"packages: {inline('1.10')}"], ids=["whole", "inline"])
@pytest.mark.parametrize("on_windows", [False, True])
def test_a_vaulted_file_reads_like_a_plain_one(load, text, on_windows):
    saved = codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode() if on_windows else text
    assert load(saved).packages == ("1.10",)


@pytest.mark.parametrize(
    ("text", "passwords", "message"),
    [
        (vaulted("{}"), [], r"expect.yml is vaulted, and there is no vault password. Add --ask-vault-pass"),
        (f"---\npaths: {inline('/a')}", ["wrong"], r"line 2: this value is vaulted, and no vault password opens it"),
        (vaulted("{}")[:-40], [PASSWORD], "or it is damaged"),
        ("paths: !vault plain", [PASSWORD], "or it is damaged"),
        (vaulted("paths: /a\nprots: 80"), [PASSWORD], r"line 2: .*did you mean 'ports'"),
        (f"strict: {inline('hunter2')}", [PASSWORD], r"must be true or false, not \(a vaulted value\)"),
    ],
)
def test_what_is_wrong_is_named(load, text, passwords, message):
    with pytest.raises(InputError, match=message):
        load(text, passwords)


def test_the_command_takes_the_password_from_ansibles_settings(tmp_path, monkeypatch):
    (tmp_path / "expect.yml").write_text(vaulted("{}"))
    (tmp_path / "password").write_text(f"{PASSWORD}\n")
    words = ("judge", CHECKOUT / "tests/stored/format-1-hosts", "--expect", tmp_path / "expect.yml")
    assert "Set ANSIBLE_VAULT_PASSWORD_FILE" in aftermath(*words).stderr
    monkeypatch.setenv("ANSIBLE_VAULT_IDENTITY_LIST", f"site@{tmp_path}/password")
    assert "Outcome: side_effects" in aftermath(*words).stdout
