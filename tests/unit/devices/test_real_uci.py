"""Random changes, made by the real uci. AFTERMATH_UCI names the program, built from openwrt/uci."""

import os
import random
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import differences, parse
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices.uci import Uci

FILE = "config rule\n option a 1\n list b x\nconfig zone lan\n option a 2\nconfig rule\n option a 3\n option a ''\n"
VALUES = ("x", "two words", "it's", 'a"b', "a\\b", "#;", "line\nbreak")


def command(chance):
    section = "p." + chance.choice(["lan", "wan", "@rule[0]", "@rule[-1]", "@zone[0]"])
    option, value = f"{section}.{chance.choice('ab')}", chance.choice(VALUES)
    return chance.choice(
        [
            ["add", "p", "rule"],
            ["set", "p.wan=zone"],
            ["set", f"{option}={value}"],
            ["set", f"{option}="],
            ["add_list", f"{option}={value}"],
            ["del_list", f"{option}={value}"],
            ["delete", option],
            ["delete", section],
            ["rename", f"{section}=name{chance.randrange(10**6)}"],
            ["rename", f"{option}=name{chance.randrange(10**6)}"],
            ["reorder", f"{section}={chance.randrange(3)}"],
        ]
    )


@pytest.mark.skipif(not os.environ.get("AFTERMATH_UCI"), reason="AFTERMATH_UCI does not name the uci program")
@pytest.mark.parametrize("seed", range(60))
def test_a_file_and_its_delta_give_what_uci_shows(tmp_path, seed):
    def uci(*words):
        options = ["-c", tmp_path, "-t", tmp_path / "delta"]
        return subprocess.run([os.environ["AFTERMATH_UCI"], *options, *words], capture_output=True, text=True).stdout

    (tmp_path / "p").write_text(FILE)
    chance = random.Random(seed)
    for words in [["set", "p.keep=other"], *(command(chance) for _ in range(10))]:
        uci(*words)
    ours = Uci()
    ours.load(FILE, "p")
    ours.apply((tmp_path / "delta/p").read_text())
    assert parse("openwrt", uci("changes")).children
    for form in (["export", "p"], ["show", "p"], ["-X", "show", "p"]):
        assert differences(ours.tree(), parse("openwrt", uci(*form))) == []
