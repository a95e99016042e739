"""The probes' scripts in real shells, from the survey to the verdict. The vendors' own tools are stand-ins."""

import base64
import gzip
import json

import pytest
from support.standin import StandIn
from support.verifier import counting, unexplained

SECRET = "Swordfishes"
shells = pytest.mark.parametrize("shell", ["dash", "busybox"])


def stored(node):
    files = [path for path in sorted(node.run.path.rglob("*")) if path.is_file()]
    return b"".join(
        gzip.decompress(it.read_bytes()) if it.suffix == ".gz" else it.read_bytes() for it in files
    ).decode()


def debian_based(folder, shell):
    node = StandIn(folder, shell)
    node.install("find", "/bin/find")
    return node


@shells
def test_vyos(tmp_path, shell):
    node, name = debian_based(tmp_path, shell), "system {\n host-name r1\n}\n"
    snmp = f"service {{\n snmp {{\n community {SECRET} {{\n }}\n }}\n}}\n"
    node.write("/opt/vyatta/etc/config/config.boot", name + "// vyos-config-version\n")
    node.write("/etc/snmp/snmpd.conf", "a b")
    node.prints("cli-shell-api", {"--show-active-only*showConfig": name, "--show-working-only*": ""})
    node.write("/opt/vyatta/config/tmp/new_config_7/.modified", "")
    assert [gap.reason for gap in node.begin({"ports": ["udp/161"]}).header.gaps] == [
        "the staged configuration cannot be read, at line 1: there is no configuration in it"
    ]

    staged = name.replace("r1", "r2") + snmp
    node.prints("cli-shell-api", {"--show-active-only*showConfig": name + snmp, "--show-working-only*": staged})
    node.write("/opt/vyatta/config/tmp/new_config_7/.modified", "")
    node.write(f"/opt/vyatta/config/active/service/snmp/community/{SECRET}/node.val", "ro")
    node.write("/etc/snmp/snmpd.conf", f"com2sec ro default {SECRET}")
    node.write("/opt/vyatta/etc/config/archive/config.boot", name + snmp)
    result = node.judge()
    expected = {("persistence.lost", "service snmp community [redacted]"), ("residue.config", "system host-name")}
    expected.add(("damage.service", "udp/161"))  # the stand-in runs no snmpd
    assert (counting(result), node.after.header.gaps) == (expected, [])
    assert SECRET not in stored(node)


def test_sonic(tmp_path):
    node = debian_based(tmp_path, "dash")
    tables, defaults = {"PORT": {"Ethernet0": {"mtu": "9100"}}}, {"CRM": {"Config": {"polling_interval": 300}}}
    node.write("/etc/sonic/sonic_version.yml", "build_version: 1")
    node.write("/etc/sonic/config_db.json", json.dumps(tables))
    node.write("/etc/sonic/init_cfg.json", json.dumps(defaults))
    node.prints("sonic-cfggen", {"'-d --print-data'": json.dumps(tables | defaults)})
    node.prints("vtysh", {"*running-config": "Building configuration...\n!\nrouter bgp 1\nexit\n"})
    device = node.begin({"network": True, "config": ["SNMP_COMMUNITY"]}).state.device
    assert device.live == device.saved

    tables["SNMP_COMMUNITY"] = {SECRET: {"TYPE": "RO"}}
    node.write("/etc/sonic/config_db.json", json.dumps(tables | defaults))
    node.prints("sonic-cfggen", {"'-d --print-data'": json.dumps(tables | defaults)})
    node.prints("vtysh", {"*running-config": f"router bgp 1\n neighbor 10.0.0.1 password {SECRET}2\nexit\n"})
    result = node.judge()
    lost = ("persistence.lost", "FRR|router bgp 1|neighbor 10.0.0.1 password [redacted]")
    assert (counting(result), result.gaps) == ({lost}, [])
    assert SECRET not in stored(node)


def test_openwrt(tmp_path):
    node = StandIn(tmp_path, "busybox")
    status = "Package: {0}\nVersion: 1\nDepends: libc, ubus (>= 1)\nStatus: install user installed\n\n"
    node.write("/etc/openwrt_release", "DISTRIB_ID='OpenWrt'")
    node.write("/etc/config/network", "config interface lan\n option proto dhcp\nconfig route\n option metric 1\n")
    node.write("/etc/config/empty", "")
    node.write("/etc/opkg/distfeeds.conf", "src/gz core https://feed.invalid/core")
    node.write("/usr/lib/opkg/status", status.format("dnsmasq"))
    node.write("/usr/lib/opkg/info/dnsmasq.list", "/etc/init.d/dnsmasq\n")
    node.tool("/etc/init.d/dnsmasq", "procd_set_param command /usr/sbin/dnsmasq")
    node.write("/etc/rc.d/S19dnsmasq", "")
    running = {"dnsmasq": {"instances": {"cfg01411c": {"running": True, "pid": 99, "command": ["/usr/sbin/dnsmasq"]}}}}
    node.prints("ubus", {"'call service list'": json.dumps(running)})
    state = node.begin({"network": True}).state
    assert (state.packages["dnsmasq"].depends, [*state.repositories]) == (
        ("libc", "ubus"),
        ["https://feed.invalid/core"],
    )

    node.write("/tmp/.uci/network", f"network.cfg02c8b4.metric='2'\nnetwork.lan.password='{SECRET}'\n")
    node.write("/tmp/dhcp.leases", "1 2 3")
    node.write("/etc/config/network.bak", f"config interface lan\n option anything {SECRET}")
    node.write("/usr/lib/opkg/info/sqm.list", "/etc/config/sqm\n")
    node.write("/etc/config/sqm", "config queue\n option enabled 0\n")
    node.write("/usr/lib/opkg/status", status.format("dnsmasq") + status.format("sqm"))
    node.prints(
        "ubus", {"'call service list'": '{"dnsmasq": {"instances": {"a": {"running": false, "exit_code": 1}}}}'}
    )
    result = node.judge()
    assert result.gaps == []
    assert unexplained(result) == {
        ("persistence.lost", "network.lan.password"),
        ("damage.service", "dnsmasq"),
        ("residue.package", "sqm"),
        ("residue.file", "/etc/config/network.bak"),
    }
    assert node.after.state.device.staged.value_of("network", "@route[0]", "metric") == "2"
    assert SECRET not in stored(node)


STAT = """[ "$1 $2" = '-f //%p %u %g %z %Fc %i %N //%Y //' ] || exit 64
shift 2; rest='%04m %U %G %s %C@ %i %p //%l //\\n'
gfind "$@" -maxdepth 0 -type d -printf "//4$rest" -o -type l -printf "//12$rest" -o -printf "//10$rest" """
PS = """row() { echo "$1 $2 0 Is Thu Jan  1 10:00:00 2026 $3"; }
row 0 0 'kernel [kernel]'; row 1 0 'init /sbin/init'; row 700 1 'sshd sshd: /usr/local/sbin/sshd [listener] (sshd)'
row 800 1 'cron /usr/sbin/cron -s'; row "$OBSERVER" 700 'sh /bin/sh'; [ ! -e /tmp/nc ] || row 900 1 'nc nc -l 4444'"""
SOCKETS = """USER     COMMAND    PID   FD  PROTO  LOCAL ADDRESS         FOREIGN ADDRESS
root     sshd         700 3   tcp6   *:22                  *:*
root     sshd         700 4   tcp4   *:22                  *:*
?        ?          ?     ?   udp6   fe80::1%lo0:123       *:*
"""
IFCONFIG = """vtnet0: flags=8863<UP,BROADCAST,RUNNING,SIMPLEX,MULTICAST> metric 0 mtu 1500
\tinet 192.168.1.1 netmask 0xffffff00 broadcast 192.168.1.255
\tinet6 fe80::1%vtnet0 prefixlen 64 scopeid 0x1
"""
ROUTES = """Destination        Gateway            Flags   Nhop#    Mtu      Netif Expire
default            192.168.1.254      UGS         4   1500     vtnet0
192.168.1.0/24     link#1             U           2   1500     vtnet0
192.168.1.1        link#2             UHS         3  16384        lo0
::/96              link#2             URS         2  16384        lo0
"""
RULES = 'block drop in log inet all label "02f4bab031b57d1e30553ce08e0ec131"\n'


def pfctl(status):
    return {
        "-si": f"Status: {status} for 0 days\n",
        "-sr": RULES,
        "-sn|'-v -sA'": "",
        "-sT": "lan",
        "*show": " 10.0.0.1",
    }


def opnsense(folder, shell):
    node = StandIn(folder, shell, linux=False)
    node.install("find", "/bin/gfind")
    (node.root / "bin/ip").unlink()
    (node.root / "bin/sha256sum").unlink()
    (node.root / "libexec/sha256sum").symlink_to("/bin/busybox")
    scripts = {"stat": STAT, "ps": PS, "uname": "echo FreeBSD", "id": "echo 0", "swapinfo": "echo Device"}
    for name, script in (scripts | {"sha256": 'shift; /libexec/sha256sum "$@" | sed "s/  / /"'}).items():
        node.tool(name, script)
    settings = "kern.hostname=fw\nnet.inet.ip.forwarding=1\n"
    node.prints("sysctl", {"*boottime": "{ sec = 17, usec = 3 } Thu", "*hostuuid": "12ab", "-Wei*": settings})
    node.prints("mount", {"-p": "/dev/ufs/root\t/\tufs\trw,noatime\t1 1\ndevfs\t/dev\tdevfs\trw\t0 0\n"})
    node.prints("procstat", {"'-a -b'": "  PID COMM OSREL PATH\n  800 cron 1403000 /usr/sbin/cron\n"})
    node.prints("kldstat", {"''": "Id Refs Address Size Name\n 1 9 0xf 1f kernel\n 2 1 0xf 2f pf.ko\n"})
    node.prints("sockstat", {"-46lw": SOCKETS})
    node.prints("ifconfig", {"-a": IFCONFIG})
    node.prints("netstat", {"-rWn": ROUTES})
    node.prints("pfctl", pfctl("Enabled"))
    node.prints("/usr/local/sbin/pkg", {"*%v*": "sudo 1.9 0 0 17 OPNsense\n", "*%dn": "", "*%Fp": "sudo /etc/group\n"})
    for path in ("/dev/pf", "/var/db/pkg/local.sqlite", "/usr/local/opnsense/version/core"):
        node.write(path, "")
    node.write("/etc/master.passwd", "# users\nroot:$2y$10$abc:0:0::0:0:Charlie &:/root:/bin/csh\n", 0o600)
    node.write("/etc/rc.conf", 'cron_enable="YES"\n')
    node.tool("/etc/rc.d/cron", 'name="cron"\nrcvar="cron_enable"\ncommand="/usr/sbin/${name}"')
    node.write("/var/cron/tabs/root", "1 * * * * /usr/local/sbin/expire\n")
    node.write("/conf/config.xml", "<opnsense><system><hostname>fw</hostname></system></opnsense>")
    return node


@shells
def test_opnsense(tmp_path, shell):
    node = opnsense(tmp_path, shell)
    baseline = node.begin({"config": ["cert*"]})
    state = baseline.state
    assert (baseline.header.gaps, baseline.header.boot_id) == ([], "173")
    assert [*state.network] == [
        "link vtnet0",
        "address 192.168.1.1/24 dev vtnet0",
        "route default via 192.168.1.254 dev vtnet0",
    ]
    assert ([*state.listeners], [*state.modules], [*state.packages]) == (["tcp/22", "udp/123"], ["pf"], ["sudo"])
    assert (state.services["cron.service"].state, state.services["cron.service"].enabled) == ("running", True)
    assert (state.users["root"].shell, len(state.jobs)) == ("/bin/csh", 1)
    assert baseline.files["/bin/sh"].target == shell
    assert baseline.files["/bin/busybox"].digest

    key = base64.b64encode(SECRET.encode() * 9).decode()
    text = f"<opnsense><system><hostname>fw</hostname></system><cert><prv>{key}</prv></cert></opnsense>"
    for path in ("/conf/config.xml", "/conf/backup/config-1767261600.12.xml"):
        node.write(path, text)
    node.write("/tmp/nc", "")
    node.prints("sockstat", {"-46lw": SOCKETS + "root nc 900 3 tcp4 *:4444 *:*\n"})
    node.prints("netstat", {"-rWn": ROUTES + "10.9.0.0/24 192.168.1.9 UGS 5 1500 vtnet0\n"})
    node.prints("pfctl", pfctl("Disabled"))
    result = node.judge()
    assert result.gaps == []
    assert counting(result) == {
        ("exposure.port", "tcp/4444"),
        ("exposure.protection", "firewall"),
        ("residue.network", "route 10.9.0.0/24 via 192.168.1.9 dev vtnet0"),
        ("residue.file", "/tmp/nc"),
    }
    assert key[:20] not in stored(node)


def test_a_freebsd_tool_that_fails_is_a_gap(tmp_path):
    node = opnsense(tmp_path, "dash")
    for name in ("ps", "sockstat", "pfctl", "netstat", "kldstat", "/usr/local/sbin/pkg"):
        node.tool(name, "exit 1")
    node.write("/conf/config.xml", "<opnsense><system>")
    unseen = {"config", "processes", "listeners", "firewall", "network", "modules", "packages"}
    assert unseen <= set(node.begin({}).header.unseen)
