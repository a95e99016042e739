"""Ansible Vault in the files that users write."""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any

from .errors import InputError

HEADER = b"$ANSIBLE_VAULT;"
HANDED_DOWN = "_AFTERMATH_VAULT"
"""The environment variable in which a process of ours gets the passwords of the playbook that started it."""
_SHORTEST_SECRET = 8

_of_playbook: list[tuple[str, Any]] | None = None
_revealed: set[str] = set()


def use(secrets: list[tuple[str, Any]] | None) -> None:
    """Those of the playbook that this process is a part of. Without this, Ansible's settings name them."""
    global _of_playbook
    _of_playbook = secrets or []


def passwords() -> list[tuple[str, bytes]]:
    """Each with its vault id."""
    if _of_playbook is None and HANDED_DOWN in os.environ:
        return [(name, bytes.fromhex(value)) for name, value in json.loads(os.environ[HANDED_DOWN])]
    return [(str(name), secret.bytes) for name, secret in (_configured() if _of_playbook is None else _of_playbook)]


def as_environment() -> dict[str, str]:
    return {HANDED_DOWN: json.dumps([(name, value.hex()) for name, value in passwords()])}


def decrypt(content: bytes, origin: str) -> bytes:
    from ansible.errors import AnsibleError
    from ansible.parsing.vault import VaultLib, VaultSecret

    if not (known := passwords()):
        how = "Set" if _of_playbook is None else "Add --ask-vault-pass or --vault-password-file, or set"
        raise InputError(f"{origin} is vaulted, and there is no vault password. {how} ANSIBLE_VAULT_PASSWORD_FILE.")
    try:
        return bytes(VaultLib([(name, VaultSecret(value)) for name, value in known]).decrypt(content))
    except (AnsibleError, ValueError):
        raise InputError(f"{origin} is vaulted, and no vault password opens it, or it is damaged.") from None


def reveal(text: str, origin: str) -> str:
    """A value that was vaulted by itself. That marks it as a secret."""
    try:
        value = decrypt(text.strip().encode(), origin).decode()
    except UnicodeDecodeError:
        raise InputError(f"{origin} is vaulted, and is not text in UTF-8.") from None
    _revealed.add(value.strip())
    return value


def is_revealed(text: str) -> bool:
    return text.strip() in _revealed


def revealed() -> list[str]:
    """A short one would be masked wherever it stands by chance."""
    return sorted(value for value in _revealed if len(value) >= _SHORTEST_SECRET)


@cache
def _configured() -> list[tuple[str, Any]]:
    from ansible import constants
    from ansible.errors import AnsibleError
    from ansible.parsing.dataloader import DataLoader
    from ansible.parsing.vault import get_file_vault_secret

    found = []
    for given in filter(None, [*constants.DEFAULT_VAULT_IDENTITY_LIST, constants.DEFAULT_VAULT_PASSWORD_FILE]):
        name, _, source = given.partition("@") if given in constants.DEFAULT_VAULT_IDENTITY_LIST else ("", "", given)
        name, source = (name, source) if source else ("", name)
        try:
            secret = get_file_vault_secret(source, name or constants.DEFAULT_VAULT_IDENTITY, loader=DataLoader())
            secret.load()
        except AnsibleError as error:
            raise InputError(f"Cannot get the vault password from {source}: {error.message}") from None
        found.append((name or constants.DEFAULT_VAULT_IDENTITY, secret))
    return found
