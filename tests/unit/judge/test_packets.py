import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.packets import Packet, is_blocked
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.rulesets import parse_iptables, parse_nft


def nft(*rules, policy="drop"):
    lines = "".join(f"\t\t{rule}\n" for rule in (f"type filter hook input priority filter; policy {policy};", *rules))
    return parse_nft(f"table inet t {{\n\tchain input {{\n{lines}\t}}\n}}\n")


def iptables(*rules):
    return parse_iptables("\n".join(["*filter", ":INPUT DROP [0:0]", ":own - [0:0]", *rules, "COMMIT"]), "ip")


@pytest.mark.parametrize(
    ("chains", "blocked"),
    [
        (nft("ct state established,related accept", 'iif "lo" accept', "tcp dport 80 accept"), True),
        (nft("udp dport 22 accept"), True),
        (nft("tcp dport 22 reject with tcp reset", policy="accept"), True),
        (nft("tcp dport { 20-25, 80 } counter accept"), False),
        (nft("ip saddr 10.0.0.0/8 tcp dport 22 accept"), False),
        (nft("tcp dport 22 limit rate 3/minute accept"), False),
        (nft("tcp dport vmap { 22 : accept, 23 : drop }"), False),
        (iptables("-A INPUT -j own", "-A own -p tcp -m tcp --dport 80 -j ACCEPT"), True),
        (iptables("-A INPUT -j own", "-A own -p tcp -m multiport --dports 22,80 -j ACCEPT"), False),
    ],
)
def test_ssh_counts_as_blocked_only_when_that_is_certain(chains, blocked):
    assert is_blocked(chains, Packet("tcp/22")) is blocked
