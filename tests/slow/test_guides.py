"""The guides, run as they are written. tests/agents has the one that needs a model."""

import os
import re

import pytest
from support.marks import needs_containers
from support.playbook import BIN, CHECKOUT, start, write_files


@pytest.mark.parametrize("name", [pytest.param("gate-a-role", marks=needs_containers), "watch-your-hosts"])
def test_a_guide(tmp_path, state_home, name):
    env, ran = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "ANSIBLE_HOME": str(tmp_path / "ansible")}, 0
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (CHECKOUT / f"docs/{name}.md").read_text()):
        if kind == "yaml":
            write_files(tmp_path, {block.split()[1]: block})
        for line in re.findall(r"(?m)^\$ (.*)", block):
            with start(["sh", "-c", line], tmp_path, env) as process:
                output = process.communicate()[0]
            reason, ran = line.partition("# fails with ")[2], ran + 1
            assert (bool(process.returncode), reason in output) == (bool(reason), True), f"{line}\n{output}"
    assert ran > 2
