"""Vaulted text, as `ansible-vault` writes it."""

import textwrap

from ansible.parsing.vault import VaultLib, VaultSecret

PASSWORD = "open sesame 42"


def vaulted(text, password=PASSWORD):
    return VaultLib().encrypt(textwrap.dedent(text).lstrip("\n"), VaultSecret(password.encode())).decode()


def inline(text, indent=2, password=PASSWORD):
    return "!vault |\n" + textwrap.indent(vaulted(text, password), " " * indent)
