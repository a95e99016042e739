import random

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.describe import Describer
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker


def is_kept(content):
    describer = Describer(Marker("00" * 32, ()))
    describer.describe("/etc/depot/seed", File("f", 0o644, 0, 0, len(content), 0, 1), content)
    return bool(describer.texts)


@pytest.mark.parametrize("size", [16, 32, 64, 100, 512])
def test_random_bytes_are_not_stored_as_text(size):
    assert not any(is_kept(random.Random(seed).randbytes(size)) for seed in range(200))


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r", "gbk"])
def test_text_in_another_alphabet_is(encoding):
    assert is_kept("# Настройки сервера для отдела\nlisten = 8080\n".encode(encoding))


@pytest.mark.parametrize(
    "content",
    ["user = josé".encode("latin-1"), "имя = да\n".encode("koi8-r"), ("имя = да\n" * 500).encode()[2:]],
    ids=["a tiny file", "a setting in another alphabet", "a character across the first 4096 bytes"],
)
def test_text_without_a_run_of_plain_words_is(content):
    assert is_kept(content)


@pytest.mark.parametrize(("size", "end"), [(16, b"\n"), (32, b"\n"), (64, b"")])
def test_a_random_key_is_no_text_for_lacking_control_characters(size, end):
    chance, visible = random.Random(1), bytes([*range(32, 127), *range(128, 256)])
    assert not any(is_kept(b"\xff" + bytes(chance.choices(visible, k=size - 1)) + end) for _ in range(200))
