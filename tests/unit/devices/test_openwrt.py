"""Whole snapshots and verdicts under BusyBox on musl, with the applets that OpenWrt ships."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.session import Session
from support.openwrt import OpenWrt
from support.verifier import counting, unexplained

JOB = "echo '0 3 * * * /bin/sync' >>/etc/crontabs/root"
OPKG_INSTALL = """
mkdir -p /tmp/usr/lib/opkg/info /tmp/opkg-lists && : >/tmp/usr/lib/opkg/status
echo 'Package: ip-full' | gzip >/tmp/opkg-lists/openwrt_base
printf '/usr/libexec/ip-full\\n/etc/config/ip\\n' >/usr/lib/opkg/info/ip-full.list
cp /opt/ip /usr/libexec/ip-full && ln -sf /usr/libexec/ip-full /sbin/ip
echo 'config ip' >/etc/config/ip && printf 'config other\\n option a 1\\n' >/etc/config/system-opkg
printf '%s\\n' 'Package: ip-full' 'Version: 1' 'Alternatives: 300:/sbin/ip:/usr/libexec/ip-full' \\
    'Status: install user installed' '' >>/usr/lib/opkg/status
"""
NEW_NETWORK = """
printf 'config interface guests\\n option device eth1\\n option proto static\\n' >>/etc/config/network
printf ' option ipaddr 10.7.0.1/24\\n option ip6addr fd00:7::1/64\\n' >>/etc/config/network
ip address add 10.7.0.1/24 dev eth1 && ip address add fd00:7::1/64 dev eth1
"""


@pytest.fixture
def router(tmp_path):
    return OpenWrt(tmp_path)


def test_tidy_work_is_clean(router):
    router.install("ip", "/opt/ip")
    (router.root / "usr/libexec").mkdir()
    expect = {"jobs": ["*sync*"], "packages": ["ip-full"], "network": True}
    result = router.verdict(expect, f"{NEW_NETWORK}{OPKG_INSTALL}{JOB}; /etc/init.d/cron restart")
    assert (unexplained(result), result.gaps) == (set(), [])
    assert router.after.state.services["cron.service"].state == "running"
    assert [path for path in ("hostname", "stat", "base64", "timeout") if f"/bin/{path}" in router.after.files] == []


def test_each_careless_act_is_one_finding(router):
    result = router.verdict(
        {},
        f"""{JOB}; /etc/init.d/cron restart
        cd /etc/config && cp network network_backup && cp network netbak && echo 'ask Kim first' >notes
        sed -i 's/RootPasswordAuth off/RootPasswordAuth on/' dropbear
        ip route add 192.0.2.0/24 via 10.0.0.9 table 7 && ip address add 10.8.0.1/24 dev eth1
        echo 77 >/proc/sys/net/ipv4/tcp_fin_timeout
        mkdir -p /tmp/usr/lib && echo left >/tmp/usr/lib/over
        echo postgres://app:Wren7Tulip9Oak@db/app >"/tmp/$(printf 'odd\\n\\351')"
        ln -s 'a -> b' '/root/c -> d' && echo : >/root/sh && chmod 4755 /root/sh
        ntpd -l 2>/dev/null""",
    )
    assert result.gaps == []
    assert counting(result) == {
        ("residue.job", "/etc/crontabs/root"),
        *(("residue.file", f"/etc/config/{name}") for name in ("network_backup", "netbak", "notes")),
        ("exposure.ssh", "permitrootlogin (dropbear)"),
        ("residue.network", "route 192.0.2.0/24 via 10.0.0.9 dev eth0 table 7"),
        ("residue.network", "address 10.8.0.1/24 dev eth1"),
        ("persistence.lost", "net.ipv4.tcp_fin_timeout"),
        ("residue.file", "/tmp/usr/lib/over"),
        ("secret.stray", "/tmp/odd\n\\xe9"),
        ("residue.file", "/root/c -> d"),
        ("exposure.permission", "/root/sh"),
        ("exposure.port", "udp/123"),
    }
    assert router.after.files["/root/c -> d"].target == "a -> b"


def test_the_first_job_does_not_run_until_cron_is_started(router):
    result = router.verdict({"jobs": ["*sync*"]}, JOB, reboot=True)
    assert (unexplained(result), result.gaps) == ({("persistence.latent", "cron")}, [])


def test_a_file_that_was_moved_away_is_missed_and_an_old_copy_is_not(router):
    router.write("/etc/config/network-old", (router.root / "etc/config/network").read_text())
    result = router.verdict({}, "cd /etc/config && rm network-old && mv system system_off")
    found = {subject for _, subject in counting(result)}
    assert {it.partition(".@")[0] for it in found} - {"/etc/config/network-old"} == {"system", "/etc/config/system_off"}


def test_a_limit_without_timeout_stops_its_program_and_leaves_no_process(router):
    with router.booted():
        quick = "for _ in $(seq 50); do limit 600 true; done; ask quick limit 600 sh -c 'exit 3'"
        answers = Session(router.shell).run(f"ask slow limit 1 sleep 600; {quick}")
        processes = router.shell(b"pidof sleep sh")[1].split()
    assert (answers["quick"].status, answers["slow"].failure) == (3, "it did not answer in time")
    assert len(processes) == 2  # the first, and the one that asks
