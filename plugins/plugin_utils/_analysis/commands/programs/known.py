"""Well-known programs that need no more than a line in a table."""

from __future__ import annotations

import re

from ...._model.reading import ActKind
from ..call import Call
from ..options import Options, names
from .registry import handles

_READ_ONLY = """
    ls dir stat readlink realpath dirname basename pwd namei du df lsblk findmnt mountpoint lsattr getfacl getfattr
    getcap head tail tac nl wc cut tr paste join comm column fold fmt rev od hexdump strings grep egrep fgrep zgrep
    diff cmp jq jsonfilter seq expr bc yes envsubst md5sum sha1sum sha224sum sha256sum sha384sum sha512sum sha256 md5
    cksum less more bzcat xzcat zstdcat id whoami groups who w last lslogins users logname getent printenv locale tty
    uname arch nproc uptime free vmstat iostat mpstat ps pstree top pmap lsof fstat sockstat netstat lscpu lsmem lspci
    lsusb lsmod lsns lslocks lsipc ipcs modinfo kldstat getconf which whereis type help compgen man ldd readelf
    ping ping6 arping traceroute traceroute6 tracepath mtr dig drill host nslookup ssh-keyscan getenforce sestatus
    getsebool matchpathcon sesearch seinfo ausearch aureport aa-status apparmor_status lsb_release dpkg-query apt-cache
    apt-config repoquery rc-status runlevel systemd-detect-virt systemd-cgls systemd-escape systemd-delta pg_isready
    pg_lsclusters pg_controldata pg_config logread ifstatus ifquery show lvs vgs pvs lvdisplay vgdisplay pvdisplay
    blkid dumpe2fs showmount rpcinfo nfsstat named-checkconf unbound-checkconf testparm findfs atq quota repquota
    freebsd-version opnsense-version clear uuidgen numfmt ipcalc ntpstat klist zipinfo file
"""
_OTHERS = """
    psql pg_dump pg_dumpall pg_restore pg_basebackup pg_rewind pg_createcluster pg_conftool pg_verifybackup pgbench
    initdb postgres postgresql-setup createdb createuser dropdb dropuser pgbackrest repmgr patronictl mysql mariadb
    mysqldump mariadb-dump mysqld mariadbd mysqld_safe mariadbd-safe mysql_install_db mariadb-install-db mariabackup
    galera_new_cluster galera_recovery sqlite mongo mongosh redis-server redis-sentinel valkey-server etcd etcdctl
    etcdutl rabbitmq-plugins rabbitmq-diagnostics rabbitmq-queues rabbitmq-server rabbitmqadmin haproxy keepalived
    dnsmasq named unbound chronyd ntpd ntpq ntpdate rsyslogd syslogd logger logrotate nc ncat netcat socat telnet
    iperf nmap ab tcpdump tshark ssh-keygen ssh-add ssh-agent keytool certbot htpasswd update-ca-certificates
    update-ca-trust trust c_rehash zip bzip2 bunzip2 xz unxz zstd cpio split patch sync ldconfig depmod dracut
    mkinitfs update-initramfs update-grub grub-mkconfig grub2-mkconfig grub2-editenv grubby systemd-tmpfiles
    systemd-sysusers udevadm renice a2enmod a2dismod a2ensite a2dissite a2enconf a2disconf locale-gen localedef
    update-locale dpkg-reconfigure dpkg-deb debconf-set-selections createrepo createrepo_c rpm2cpio crb
    subscription-manager authselect pam-auth-update semodule checkmodule semodule_package audit2allow audit2why
    augenrules apparmor_parser aa-enforce aa-complain resize2fs xfs_growfs e2fsck fsck tune2fs partprobe growpart
    lvcreate lvextend vgcreate vgextend lvchange vgchange xfs_quota setquota quotaon quotacheck exportfs smbclient
    postconf postmap newaliases sendmail mail ldapsearch ldapadd ldapmodify slapcat snmpwalk snmpget gcc cc g++
    kubectl sonic-cfggen sonic-clear aclshow portstat reload_config wifi hwclock faillock atrm wall stress stress-ng
    dhcpd dhcrelay radvd swanctl openvpn resolvconf lbu ipvsadm history getopt iconv tree lastlog usleep tput stty
    named-checkzone nsupdate sftp-server
    cli-shell-api nstat
"""
# Programs that only read when their first operand is one of these, or is missing.
_READING_VERBS: dict[str, tuple[str, ActKind]] = {
    "hostnamectl": ("status", "run"),
    "timedatectl": ("status show list-timezones timesync-status show-timesync", "run"),
    "localectl": ("status list-locales list-keymaps", "run"),
    "resolvectl": ("status query statistics", "change_network"),
    "networkctl": ("status list lldp cat", "change_network"),
    "netplan": ("get status info", "change_network"),
    "wg": ("show showconf genkey pubkey genpsk", "change_network"),
    "brctl": ("show showmacs showstp", "change_network"),
    "ipset": ("list test", "change_network"),
    "ovs-vsctl": ("show list list-br list-ports get", "change_network"),
    "systemd-analyze": ("verify blame critical-chain security cat-config calendar time", "run"),
    "apt-mark": ("showhold showmanual showauto", "run"),
}
# Programs that only read unless one of these options is given.
_CHANGING_OPTIONS = {
    "journalctl": "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --sync --setup-keys --relinquish-var",
    "dmesg": "-c -C -n -D -E --clear --read-clear --console-level",
    "ss": "-K --kill -D",
    "arp": "-d -s -f",
    "iptables-save": "-f --file",
    "ip6tables-save": "-f --file",
    "conntrack": "-F -D -I -U -A --flush --delete --create --update",
    "ethtool": "-s -K -G -A -C -L -N -X -E -r -f -p --change --offload --features --reset",
}
# Programs that only read when one of these options is given.
_READING_OPTIONS = {
    "sshd": "-t -T -V",
    "visudo": "-c --check",
    "semanage": "-l --list",
    "auditctl": "-l -s",
    "update-alternatives": "--display --list --query",
    "alternatives": "--display --list",
    "update-crypto-policies": "--show",
}
_SQL_SHELL = re.compile(r"(?m)\\!|^\.(?:shell|system)\b|(?i:\b(?:to|from) program\b)")


@handles(_READ_ONLY)
def read_only(call: Call) -> None:
    call.act("read")


@handles(_OTHERS)
def other(call: Call) -> None:
    call.act("run")
    if call.program not in names("psql mysql mariadb sqlite3"):
        return
    texts = [*call.arguments, call.stdin or ""]
    call.findings.spend(characters=len(texts[-1]))
    if any(map(_SQL_SHELL.search, texts)):
        call.opaque(f"a command that {call.program} runs")
    if call.program in ("mysql", "mariadb") and any(text.strip("; \n").lower() == "shutdown" for text in texts):
        call.act("stop_service", call.program)


@handles(*_READING_VERBS)
def by_verb(call: Call) -> None:
    verbs, kind = _READING_VERBS[call.program]
    verb = Options(call.arguments, "-p").verb
    call.reads_if(not verb or verb in names(verbs), kind)


@handles(*_CHANGING_OPTIONS, *_READING_OPTIONS)
def by_option(call: Call) -> None:
    options, program = Options(call.arguments), re.sub("-legacy|-nft", "", call.program)
    if program in _READING_OPTIONS:
        call.reads_if(options.has(_READING_OPTIONS[program]))
    else:
        call.reads_if(not options.has(_CHANGING_OPTIONS[program]))


@handles("date hostname")
def sets_with_operand(call: Call) -> None:
    options = Options(call.arguments, "-d --date -r" if call.program == "date" else "")
    sets = options.has("-s --set" if call.program == "date" else "-F --file")
    call.reads_if(not sets and all(word.startswith("+") for word in options.operands))


@handles("openssl")
def openssl(call: Call) -> str | None:
    verb, *rest = call.arguments or ["version"]
    written = [rest[index + 1] for index, word in enumerate(rest[:-1]) if word in ("-out", "-keyout")]
    for name in written:
        call.write(name, None)
    if verb in ("base64", "enc") and "-d" in rest and {*rest} <= {"-d", "-A", "-a", "-base64"}:
        return call.run(["base64", "-d"])
    inspects = verb in names("x509 verify version s_client rand dgst pkey rsa crl ciphers passwd")
    call.reads_if(inspects and not written and "-CAcreateserial" not in rest)
    return None
