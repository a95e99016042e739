"""How the written check reads what a test script did. tests/vm/test_importing.py runs it on a real node."""

import runpy
from types import SimpleNamespace

import pytest
from support.foreign import HARBOR

DOWNLOADING = {"tests/test.sh": "pip install pytest\necho 0 >/logs/verifier/reward.txt\n"}
NO_HOST = "curl: (6) Could not resolve host: tools.example"


class ScriptedNode:
    def __init__(self, reward, output):
        self.answers, self.commands = {"tail": output, "cd": reward}, []

    def run(self, command, timeout=None):
        self.commands.append(command)
        return SimpleNamespace(rc=0, failed=False, stdout=self.answers.get(command.split()[0], ""))


@pytest.mark.parametrize(
    ("changes", "reward", "output", "held"),
    [
        ({}, "1\n", "", True),
        ({}, '{"reward": 1.0, "seconds": 0.2}', "", True),
        ({}, "0.5", "", False),
        ({}, '{"right": 1, "fast": 0}', "", False),
        ({}, "0", "test.sh: line 3: nginx: command not found", False),
        ({}, "0", NO_HOST, False),
        (DOWNLOADING, "0", f"{NO_HOST}\n=== 1 failed, 2 passed in 0.31s ===", False),
        (DOWNLOADING, "1", NO_HOST, True),
        (DOWNLOADING, "0", NO_HOST, None),
        ({}, "0", "test.sh: line 9: uvx: command not found", None),
        ({}, "0", "/usr/bin/python3: No module named pytest", None),
        *(({}, reward, "", None) for reward in ("", "nan", "good", "{}", '{"reward": null}')),
    ],
)
def test_only_tests_that_ran_can_be_false(imported, changes, reward, output, held):
    checks, node = runpy.run_path(imported(HARBOR, changes).folder / "checks.py"), ScriptedNode(reward, output)
    try:
        checks["test_reward"]({"main": node})
        found = True
    except pytest.fail.Exception:
        found = False
    except pytest.skip.Exception:
        found = None
    assert found is held
    assert node.commands[-1] == checks["CLEAR_AWAY"]
