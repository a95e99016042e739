"""A running stand-in for OpenWrt. Its BusyBox, daemons and network are real; procd, uci and opkg are not there."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Reboot
from support.standin import StandIn

_ENTER = """mount --bind "$1" "$1" && cd "$1" && mount --bind /dev/null dev/null && mount -t proc proc proc &&
mount -t tmpfs tmpfs tmp && PATH=$PATH:/usr/sbin:/sbin && ip link add eth0 type veth peer name eth1 &&
exec chroot . /sbin/init"""
_INIT = """mkdir /tmp/run /tmp/lock /tmp/log /tmp/.uci
ip link set lo up && ip link set eth0 up && ip link set eth1 up && ip address add 10.0.0.1/24 dev eth0
for script in /etc/rc.d/S*; do "$script" start; done </dev/null >/dev/null 2>&1
echo up; cat >/dev/null; exit"""
# As OpenWrt's, it starts nothing while there is no table.
_CRON = """PROG=/bin/crond # procd_set_param
killall -q crond; rm -f /var/run/crond.pid
[ "$1" != stop ] && [ -n "$(ls /etc/crontabs)" ] || exit 0
mkdir -p /var/spool/cron && ln -sf /etc/crontabs /var/spool/cron/
$PROG -c /etc/crontabs
[ -s /var/run/crond.pid ] || sleep 1"""
_UBUS = """[ "$*" = 'call service list' ] || exit 64
pid=$(pidof crond) && instance='"instance1": {"running": true, "pid": '$pid', "command": ["/bin/crond"]}'
echo '{"cron": {'"${instance:+\\"instances\\": {$instance\\}}"'}}'"""
_STATUS = "Package: busybox\nVersion: 1\nStatus: install user installed\n\n"
_CONFIG = {
    "network": "config interface lan\n option device eth0\n option proto static\n option ipaddr 10.0.0.1/24\n"
    "config interface loopback\n option device lo\n option proto static\n option ipaddr 127.0.0.1/8\n",
    "system": "config system\n option hostname gate\n option notes\n",
    "dropbear": "config dropbear main\n option PasswordAuth off\n option RootPasswordAuth off\n option Port 22\n",
}


class OpenWrt(StandIn):
    def __init__(self, folder):
        super().__init__(folder, "busybox")
        for name, text in _CONFIG.items():
            self.write(f"/etc/config/{name}", text)
        self.write("/etc/openwrt_release", "DISTRIB_ID='OpenWrt'\n")
        self.write("/usr/lib/opkg/status", _STATUS)
        self.write("/usr/lib/opkg/info/busybox.list", "/bin/busybox\n/etc/init.d/cron\n")
        self.tool("/sbin/init", _INIT)
        self.tool("/etc/init.d/cron", _CRON)
        self.tool("ubus", _UBUS)
        for name in ("etc/rc.d", "etc/crontabs", "root"):
            (self.root / name).mkdir()
        (self.root / "etc/rc.d/S50cron").symlink_to("../init.d/cron")
        (self.root / "sbin/ip").symlink_to("../bin/busybox")
        (self.root / "var").symlink_to("tmp")

    @contextmanager
    def booted(self):
        """All its processes end with its first, and that with its input."""
        command = ["unshare", "-rmnpuf", "--kill-child", "sh", "-c", _ENTER, "sh", self.root]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
            assert first.stdout.readline() == b"up\n"
            self._init = Path(f"/proc/{first.pid}/task/{first.pid}/children").read_text().strip()
            yield

    def shell(self, script):
        command = f"nsenter -t {self._init} -U -m -n -p -u -r -w --preserve-credentials /bin/sh".split()
        done = subprocess.run(command, input=script, capture_output=True, timeout=300)
        return done.returncode, done.stdout, done.stderr

    def verdict(self, expect, script, *, reboot=False):
        with self.booted():
            self.baseline = self.begin(expect)
            status, _, errors = self.shell(f"set -e\n{{\n{script}\n}} </dev/null >/dev/null".encode())
            assert status == 0, errors
            self.after = self.look("after")
        if reboot:
            with self.booted():
                self.look("rebooted")
            with self.run.editing_trial() as trial:
                trial.setup.restart, trial.nodes["node1"].reboot = "reboot", Reboot(returned=True, seconds=1)
        return judge_and_store(self.run)
