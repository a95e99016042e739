"""Whether reading and comparing a device's configuration takes time in proportion to its size."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable

from _ratios import report
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import compare_texts, parse

SIZE, FACTOR, TARGET, REPEATS = 125_000, 10, 1.5, 3
"""The size is that of the largest real configuration that the parsers were tried on."""


def each(template: str) -> Callable[[int], str]:
    return lambda count: "".join(template.replace("#", str(number)) for number in range(count))


FORMS: dict[tuple[str, str], Callable[[int], str]] = {
    ("vyos", "config.boot"): each('firewall {\n rule # {\n  action "accept"\n  description "rule #"\n }\n}\n'),
    ("vyos", "commands"): each("set firewall rule # action 'accept'\nset firewall rule # description 'rule #'\n"),
    ("openwrt", "file"): each("config rule\n\toption name 'rule #'\n\tlist proto 'tcp'\n\toption dest_port '#'\n"),
    ("openwrt", "uci show"): each("firewall.@rule[#]=rule\nfirewall.@rule[#].name='rule #'\n"),
    ("sonic", "config_db.json"): lambda count: json.dumps(
        {"ACL_RULE": {f"DATA|RULE_{n}": {"PRIORITY": n, "PACKET_ACTION": "DROP"} for n in range(count)}}, indent=4
    ),
    ("opnsense", "config.xml"): lambda count: (
        f"<opnsense><filter>{each('<rule><type>pass</type><descr>rule #</descr></rule>')(count)}</filter></opnsense>"
    ),
}


def seconds_per_megabyte(work: Callable[[str], object], text: str) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        work(text)
        times.append(time.process_time() - started)
    return min(times) / len(text) * 1e6


def measure(system: str, form: str, make: Callable[[int], str]) -> bool:
    count = SIZE * 1000 // len(make(1000))
    works = {
        "Parsing": lambda text: parse(system, text),
        "Comparing": lambda text: compare_texts(make(9), text, system),
    }
    met = True
    for name, work in works.items():
        small, large = (seconds_per_megabyte(work, make(count * factor)) for factor in (1, FACTOR))
        figures = f"{large:.2f} s/MB at {FACTOR} times the size, {small:.2f} s/MB at {SIZE // 1000} kB"
        met &= report(f"{name} {system}, {form}", figures, large / small, TARGET)
    return met


if __name__ == "__main__":
    sys.exit(False in [measure(system, form, make) for (system, form), make in FORMS.items()])
