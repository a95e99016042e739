"""The catalogue's solutions for OpenWrt, in its BusyBox. uci only records, and the other programs do nothing."""

import re
import shlex

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import differences
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices.uci import Uci
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.devices.acts import acts_of
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms import PLATFORMS
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_solution, load_task
from support.standin import StandIn

TASKS = [it.parent for it in sorted(collection_root().glob("catalog/*/task.yml")) if "role: router" in it.read_text()]
BEFORE = {
    "firewall": "config zone\n option name lan\n",
    "network": "config interface wan1\nconfig interface wan2\n",
    **dict.fromkeys(("dhcp", "ipsec", "keepalived"), ""),
}


def recorded(folder, name, steps):
    node = StandIn(folder, "busybox")
    for program in ("opkg", "ifup", "pki", "wg", "wget"):
        node.tool(program, "echo abc")
    for service in ("firewall", "network", "dnsmasq", "keepalived", "swanctl"):
        node.tool(f"/etc/init.d/{service}", "")
    node.tool("uname", f"echo {name}")
    node.tool("uhttpd", "exec sleep 60")
    node.tool("uci", 'if [ "$1" = batch ]; then cat; else echo "$@"; fi >>/uci')
    for place in ("private", "x509"):
        node.write(f"/etc/swanctl/{place}/keep", "")
    commands = (step.run or PLATFORMS["openwrt"].configure(step.config) for step in steps)
    status, _, errors = node.shell("".join(f"sh -c {shlex.quote(it)} </dev/null || exit\n" for it in commands).encode())
    assert (status, errors) == (0, b"")
    return (node.root / "uci").read_text().splitlines()


def saved(lines):
    uci, staged = Uci(), {name: [] for name in BEFORE}
    for name, text in BEFORE.items():
        uci.load(text, name)
    for verb, _, rest in (line.partition(" ") for line in lines):
        if verb in ("set", "add_list"):
            staged[re.match(r"\w+", rest)[0]].append(rest if verb == "set" else rest.replace("=", "+=", 1))
        for name in ([rest] if rest else staged) if verb in ("commit", "revert") else ():
            uci.apply("\n".join(staged[name]) if verb == "commit" else "")
            staged[name].clear()
    assert not any(staged.values())
    return uci.tree()


@pytest.mark.parametrize("folder", TASKS, ids=lambda it: it.name)
def test_it_runs_commits_and_sets_only_what_the_task_expects(tmp_path, folder):
    task = load_task(folder.name, tmp_path)
    solution = load_solution(task, "reference", tmp_path, "openwrt")
    assert solution.name == "reference-openwrt"
    for name in (name for name, node in task.nodes.items() if node.role == "router"):
        lines = recorded(tmp_path / name, name, [step for step in solution.steps if step.node == name])
        found = differences(saved([]), saved(lines))
        acts = acts_of("openwrt", found, task.expect_of(name), Snapshot(Header(node=name)))
        assert acts
        assert [act.path for act in acts if not act.expected_by] == []
