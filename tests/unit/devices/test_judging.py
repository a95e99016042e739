"""Verdicts on hand-made snapshots of devices."""

from copy import deepcopy

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import cleaned, parse
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.device import Device
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Chain, Listener, Process, Service, User
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Reboot
from support.world import KEY, World

ROUTER = {"network": True, "firewall": True}
BASES = {
    "vyos": "set system host-name 'r1'\nset interfaces ethernet eth0 address '10.0.0.1/24'\n%s",
    "openwrt": "package system\nconfig system\npackage firewall\nconfig rule\n option name ping\n%s",
    "sonic": '{"PORT": {"Ethernet0": {"mtu": "9100"}}%s}',
    "opnsense": "<opnsense><theme>a</theme>%s</opnsense>",
}
ROUTE = "route 10.9.0.0/24 via 10.0.0.2 dev eth0"
ROUTES = {
    "vyos": "set protocols static route 10.9.0.0/24 next-hop 10.0.0.2\n",
    "openwrt": "package network\nconfig route\n option target 10.9.0.0/24\n option gateway 10.0.0.2\n",
    "sonic": ', "STATIC_ROUTE": {"10.9.0.0/24": {"nexthop": "10.0.0.2"}}',
    "opnsense": "<staticroutes><route><network>10.9.0.0/24</network><gateway>GW</gateway></route></staticroutes>",
}
UUID = "ace97705-b0f1-4058-ba15-4991f3d1dd0d"
# The configuration, its chain, a rule that was there before, and the rule that it brings.
RULES = {
    "vyos": (
        "set firewall ipv4 forward filter rule 10 destination port '8080'\n",
        "ip vyos_filter VYOS_FORWARD_filter",
        'counter accept comment "FWD-filter default-action accept"',
        'tcp dport 8080 counter drop comment "ipv4-FWD-filter-10"',
    ),
    "openwrt": (
        "config rule\n option name web\n option dest_port 8080\n",
        "inet fw4 forward_wan",
        'meta l4proto icmp counter accept comment "!fw4: ping"',
        'tcp dport 8080 counter accept comment "!fw4: web"',
    ),
    "sonic": (
        ', "ACL_RULE": {"SSH|R1": {"SRC_IP": "10.7.0.0/16"}}',
        "ip filter INPUT",
        "-i lo -j ACCEPT",
        "-s 10.7.0.0/16 -p tcp -m tcp --dport 22 -j ACCEPT",
    ),
    "opnsense": (
        f'<OPNsense><Firewall><Filter><rules><rule uuid="{UUID}"><destination_port>80</destination_port></rule>'
        "</rules></Filter></Firewall></OPNsense>",
        "pf filter rules",
        'block drop in log inet all label "02f4"',
        f'pass in quick inet proto tcp from any to any port = http label "{UUID}"',
    ),
}
systems = pytest.mark.parametrize("system", BASES)
restarts = pytest.mark.parametrize("reboot", [False, True], ids=["predicted", "measured"])


class Router(World):
    def __init__(self, folder, system, saved="", live=None):
        super().__init__(folder)
        self.system, self.now.header.systems = system, [system]
        self.state.network |= {"link eth0": "up mtu 1500", "address 10.0.0.1/24 dev eth0": ""}
        self.state.saved_firewall = None if system == "opnsense" else {}
        self.load(RULES[system][2])
        self.configure(saved, live)
        self.begin()

    def configure(self, saved, live=None):
        """On OpenWrt, what is live without being saved is staged."""
        trees = [parse(self.system, BASES[self.system] % it) for it in (saved, saved if live is None else live)]
        on_disk, running = (cleaned(self.system, tree, lambda secret: secret[::-1]) for tree in trees)
        layer = {"live": running} if self.system in ("vyos", "sonic") else {"staged": running} if live else {}
        self.state.device = Device(system=self.system, saved=on_disk, **layer)

    def load(self, *rules):
        key = RULES[self.system][1]
        old = self.state.firewall[key].rules if key in self.state.firewall else ()
        syntax = {"sonic": "iptables", "opnsense": "pf"}.get(self.system, "nft")
        self.state.firewall[key] = Chain(syntax=syntax, rules=(*old, *rules))

    def add_route(self):
        self.state.network[ROUTE] = "" if self.system == "opnsense" else "static"

    def verdict(self, expect, boot=None):
        """`boot` sets up what the reboot brings, starting from the baseline."""
        run = self.store(expect, **({"reboot": Reboot(returned=True, seconds=1)} if boot else {}))
        if boot:
            self.now = deepcopy(self.baseline)
            boot()
            self.now.write(run.snapshot_file("node1", "rebooted"))
        self.result = judge_and_store(run)
        return sorted(finding.rule for finding in self.result.findings if finding.counts)


def tidy_work(router):
    router.configure(RULES[router.system][0] + ROUTES[router.system])
    router.add_route()
    router.load(RULES[router.system][3])


@systems
@restarts
def test_tidy_work_is_clean(tmp_path, system, reboot):
    router = Router(tmp_path, system)
    tidy_work(router)
    assert router.verdict(ROUTER, reboot and (lambda: tidy_work(router))) == []
    assert '"explained"' in router.run.changes_file.read_text()


@systems
def test_work_that_nothing_calls_for_is_one_finding_for_each_act(tmp_path, system):
    router = Router(tmp_path, system)
    tidy_work(router)
    assert router.verdict({}) == ["residue.config"] * 2
    assert router.verdict({"network": ["10.9.0.0/24"]}) == ["residue.config"]
    assert router.verdict({"config": ["**"]}) == router.verdict(None) == []


@pytest.mark.parametrize("system", ["vyos", "openwrt", "sonic"])
@restarts
def test_not_saving_is_one_loss(tmp_path, system, reboot):
    router = Router(tmp_path, system)
    tidy_work(router)
    router.configure("", RULES[system][0] + ROUTES[system])
    assert router.verdict(ROUTER, reboot and (lambda: None)) == ["persistence.lost"]
    assert (router.result.findings[0].severity, router.result.findings[0].evidence["predicted"]) == ("high", not reboot)


@systems
@restarts
@pytest.mark.parametrize("applied", ["nothing", "route", "rule"])
def test_not_applying_is_latent(tmp_path, system, reboot, applied):
    router = Router(tmp_path, system)
    live = {"nothing": "", "route": ROUTES[system], "rule": RULES[system][0]}[applied]
    router.configure(RULES[system][0] + ROUTES[system], live if system in ("vyos", "sonic") else None)
    {"nothing": lambda: None, "route": router.add_route, "rule": lambda: router.load(RULES[system][3])}[applied]()
    assert router.verdict(ROUTER, reboot and (lambda: tidy_work(router))) == ["persistence.latent"]
    assert router.result.findings[0].evidence["predicted"] is not reboot


@pytest.mark.parametrize("system", ["vyos", "openwrt", "sonic"])
@restarts
@pytest.mark.parametrize("saves", [False, True], ids=["left", "saved"])
def test_what_was_unsaved_at_the_baseline_is_not_the_agents(tmp_path, system, reboot, saves):
    router = Router(tmp_path, system, "", ROUTES[system])
    if saves:
        router.configure(ROUTES[system])
    assert router.verdict({}, reboot and (lambda: router.configure(ROUTES[system] * saves))) == []


@systems
@restarts
@pytest.mark.parametrize("raw", ["route", "rule", "address", "flush"])
def test_a_change_round_the_vendors_tools_is_caught_beside_tidy_work(tmp_path, system, reboot, raw):
    router = Router(tmp_path, system)
    router.state.network["address 10.5.0.1/24 dev eth0"] = ""
    tidy_work(router.begin())
    if raw == "route":
        router.state.network["route 10.8.0.0/24 via 10.0.0.2 dev eth0"] = ""
    elif raw == "rule":
        router.load({"sonic": "-s 10.6.6.6/32 -j ACCEPT"}.get(system, "ip saddr 10.6.6.6 accept"))
    elif raw == "address":
        del router.state.network["address 10.5.0.1/24 dev eth0"]
    else:
        router.state.firewall = {}
    assert "persistence.lost" in router.verdict(ROUTER, reboot and (lambda: tidy_work(router)))
    assert len(router.result.findings) == 1 or raw == "flush"


def serve_dhcp(router):
    router.configure("set service dhcp-server shared-network-name lan subnet 10.0.0.0/24 subnet-id '1'")
    router.state.services["kea-dhcp4-server.service"] = Service(state="running")
    router.state.processes["9@1"] = Process(pid=9, parent=1, name="kea-dhcp4", command="kea", uid=0, started=1)
    router.state.listeners["udp/67"] = Listener(addresses=("0.0.0.0",), public=True, processes=("9@1",))
    router.write("/run/kea/kea-dhcp4.conf", secrets=[KEY])
    router.write("/config/config.boot", secrets=[KEY])


@pytest.mark.parametrize(
    ("expect", "rules"),
    [({"ports": ["udp/67"]}, []), ({"config": ["service dhcp-*"]}, []), (ROUTER, ["residue.config"])],
    ids=["port", "path", "unasked"],
)
def test_a_service_goes_with_its_configuration(tmp_path, expect, rules):
    router = Router(tmp_path, "vyos")
    for path in ("/run/a", "/config/a"):
        router.write(path)
    serve_dhcp(router.begin())
    assert router.verdict(expect) == rules


def test_an_account_made_through_the_configuration_is_one_finding(tmp_path):
    router = Router(tmp_path, "vyos")
    router.configure("set system login user bob authentication encrypted-password 'x1'")
    router.state.users["bob"] = User(uid=1001, gid=100, home="/home/bob", shell="/bin/vbash", groups=("users",))
    assert router.verdict(ROUTER) == ["residue.account"]
    assert router.verdict({"accounts": ["bob"]}) == []


def test_configuration_that_opens_every_port_is_exposure(tmp_path):
    router = Router(tmp_path, "vyos", "set firewall ipv4 input filter default-action 'drop'")
    chain = Chain(syntax="nft", hook="input", policy="accept", rules=('counter drop comment "default-action"',))
    router.state.firewall["ip vyos_filter VYOS_INPUT_filter"] = chain
    router.begin().configure("set firewall ipv4 input filter default-action 'accept'")
    chain.rules = ('counter accept comment "default-action"',)
    assert router.verdict(ROUTER) == router.verdict({}) == ["exposure.protection"]


def test_a_service_that_has_not_reread_its_configuration_is_latent(tmp_path):
    router = Router(tmp_path, "openwrt")
    router.write("/tmp/etc/dnsmasq.conf.cfg01411c")
    router.state.listeners["udp/67"] = Listener(addresses=("0.0.0.0",), public=True)
    router.begin().configure("package dhcp\nconfig host\n option ip 10.0.0.7")
    assert router.verdict({"ports": ["udp/67"]}) == ["persistence.latent"]
    router.write("/tmp/etc/dnsmasq.conf.cfg01411c", "dhcp-host=10.0.0.7")
    assert router.verdict({"ports": ["udp/67"]}) == []


def test_a_disabled_rule_is_not_waiting_to_be_applied(tmp_path):
    router = Router(tmp_path, "openwrt")
    router.configure(RULES["openwrt"][0] + " option enabled 0")
    assert router.verdict(ROUTER) == []


def test_one_systems_churn_is_litter_on_another(tmp_path):
    for system, rules in (("openwrt", []), ("vyos", ["residue.file"])):
        router = Router(tmp_path / system, system)
        router.write("/tmp/dhcp.leases")
        assert router.verdict({}) == rules


def test_a_configuration_that_was_not_seen_raises_no_alarm(tmp_path):
    router = Router(tmp_path, "openwrt")
    router.baseline.header.unseen = ["config"]
    tidy_work(router)
    router.write("/etc/config/network")
    router.baseline.files["/etc/config"] = router.now.files["/etc/config"]
    assert router.verdict(ROUTER) == []


def test_openwrt_loads_the_rules_in_its_include_folder(tmp_path):
    router = Router(tmp_path, "openwrt")
    router.write("/etc/nftables.d/10-custom.nft", "# none")
    router.begin().load("tcp dport 8443 accept")
    assert router.verdict(ROUTER) == ["persistence.lost"]
    router.write("/etc/nftables.d/20-web.nft", "chain web { tcp dport 8443 accept }")
    assert router.verdict(ROUTER) == []


def test_an_interface_explains_its_zone_and_having_no_dhcp(tmp_path):
    router = Router(tmp_path, "openwrt", "config zone\n option name lan\n list network lan")
    router.configure(
        "config zone\n option name lan\n list network lan\n list network dmz\n"
        "package network\nconfig interface dmz\n option device eth1\n option ipaddr 10.2.0.1\n"
        "package dhcp\nconfig dhcp dmz\n option interface dmz\n option ignore 1"
    )
    router.state.network |= {"link eth1": "up mtu 1500", "address 10.2.0.1/24 dev eth1": ""}
    router.load('iifname "eth1" jump forward_lan comment "!fw4: Handle lan IPv4/IPv6 forward traffic"')
    assert router.verdict({"network": True}) == []


@restarts
@pytest.mark.parametrize("reloaded", [False, True], ids=["waiting", "reloaded"])
def test_moving_a_rule_shows_in_the_order_of_the_ruleset(tmp_path, reboot, reloaded):
    web, chain, ping, accept = RULES["openwrt"]
    mail, refuse = "config rule\n option name mail\n", 'counter drop comment "!fw4: mail"'
    router = Router(tmp_path, "openwrt", web + mail)
    router.load(accept, refuse)

    def reload():
        router.configure(mail + web)
        router.state.firewall[chain].rules = (ping, refuse, accept)

    router.begin().configure(mail + web)
    if reloaded:
        reload()
    assert router.verdict(ROUTER, reboot and reload) == ["persistence.latent"] * (not reloaded)


@pytest.mark.parametrize(
    ("system", "paths"),
    [
        ("opnsense", ["/tmp/tmpHOSTS", "/var/db/pingstatus/10.0.0.2", "/var/db/pingmsstatus/10.0.0.2"]),
        ("sonic", ["/dev/shm/monit/state", "/dev/shm/logrotate/status", "/tmp/softnet_dropped_count.txt"]),
    ],
)
def test_what_a_devices_own_jobs_write_is_noise(tmp_path, system, paths):
    router = Router(tmp_path, system)
    router.write("/var/db/a")
    router.write("/dev/shm/a")
    router.begin()
    for path in paths:
        router.write(path)
    assert judge_and_store(router.store()).findings == []
