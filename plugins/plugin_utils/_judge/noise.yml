---
# What a system changes without being asked. Rules name the known churn inside a tree, never a tree that agents write to.

- subjects:
    - /run/udev/data/*
    - /run/udev/links/**
    - /run/udev/links.lock/**
    - /run/udev/tags/**
    - /run/udev/static_node-tags/**
    - /run/udev/watch/*
    - /run/udev/queue
    - /run/udev/control
    - /run/blkid/**
    - /run/mount/utab*
    - /dev/block/*
    - /dev/char/*
    - /dev/disk/**
    - /dev/mapper/*
    - /dev/dm-*
    - /dev/loop*
    - /dev/vcs*
    - /dev/net/**
  owner: root
  reason: The kernel and udev keep a record of each device.

- subjects:
    - /run/systemd/*
    - /run/systemd/ask-password*/**
    - /run/systemd/dynamic-uid/*
    - /run/systemd/generator*/**
    - /run/systemd/inaccessible/*
    - /run/systemd/incoming/**
    - /run/systemd/inhibit/*
    - /run/systemd/journal/**
    - /run/systemd/mount-rootfs/**
    - /run/systemd/netif/**
    - /run/systemd/propagate/**
    - /run/systemd/resolve/*
    - /run/systemd/seats/*
    - /run/systemd/sessions/*
    - /run/systemd/shutdown/*
    - /run/systemd/timesync/*
    - /run/systemd/transient/*
    - /run/systemd/units/*
    - /run/systemd/userdb/*
    - /run/systemd/users/*
    - /run/credentials/**
    - /run/dbus/**
    - /run/initramfs/**
    - /run/log/journal/**
    - /var/lib/systemd/catalog/**
    - /var/lib/systemd/random-seed
    - /var/lib/systemd/timers/**
    - /var/lib/systemd/timesync/**
    - /var/lib/systemd/linger
    - /var/lib/systemd/pstore
    - /var/lib/private
    - /var/cache/private
    - /var/log/private
    - /etc/.updated
    - /var/.updated
  reason: systemd keeps its own state. Units, transient ones too, are judged as services.

- subjects: [/var/log/journal/*, /var/log/journal/*/*.journal, /var/log/journal/*/*.journal~]
  changes: [added, changed]
  owner: root
  reason: The journal grows and starts new files.

- subjects:
    - /tmp/systemd-private-*.service-*/**
    - /var/tmp/systemd-private-*.service-*/**
    - /tmp/.ICE-unix
    - /tmp/.X11-unix
    - /tmp/.XIM-unix
    - /tmp/.font-unix
    - /tmp/.Test-unix
    - /tmp/hsperfdata_*/**
  reason: systemd makes these folders anew at each boot and for each service with a private /tmp; Java keeps counters.

- subjects: [/dev/shm/PostgreSQL.*, /tmp/.s.PGSQL.*]
  owner: postgres
  reason: PostgreSQL keeps its shared memory and sockets here while it runs.

- subjects:
    - /run/*.pid
    - /run/*.lock
    - /run/lock/*.lock
    - /run/lock/subsys/**
    - /run/crond.reboot
    - /run/agetty.reload
    - /run/sshd
    - /run/sendsigs.omit.d
    - /run/reboot-required*
    - /run/tmpfiles.d/**
    - /run/lvm/**
    - /run/lock/lvm/**
    - /run/network/**
    - /run/netns/**
    - /run/NetworkManager/**
    - /run/openrc/**
    - /run/cloud-init/**
    - /run/chrony*/**
    - /var/lib/chrony/drift
    - /var/lib/dhcp/*.leases
    - /var/lib/NetworkManager/*
    - /var/lib/rsyslog/imjournal.state
    - /var/lib/cloud/data/*
    - /var/lib/urandom/random-seed
    - /etc/adjtime
  reason: Daemons and the boot keep process ids, locks, leases and seeds.

- subjects:
    - /run/utmp
    - /run/motd.dynamic*
    - /run/faillock/**
    - /run/sudo/**
    - /run/user/*
    - /run/user/*/bus
    - /run/user/*/dbus-1/**
    - /run/user/*/gnupg/**
    - /run/user/*/systemd/**
    - /var/lib/sudo/lectured/*
    - /var/log/faillog
    - /var/log/lastlog
    - /var/log/wtmp.db
    - /var/lib/wtmpdb/**
    - /var/lib/lastlog/**
    - /root/.cache
    - /home/*/.cache
    - "**/.cache/motd.legal-displayed"
    - "**/.sudo_as_admin_successful"
  changes: [added, changed]
  reason: A login leaves records.

- subjects: [/run/user/*/**, /run/sudo/**]
  changes: [removed]
  reason: A user's runtime folder goes with the last logout.

- subjects:
    - "**/.bash_history"
    - "**/.ash_history"
    - "**/.zsh_history"
    - "**/.history_frr"
    - "**/.psql_history"
    - "**/.mysql_history"
    - "**/.python_history"
    - "**/.lesshst"
    - "**/.viminfo"
    - "**/.wget-hsts"
    - "**/.selected_editor"
    - "**/.rnd"
    - "**/.ansible"
    - "**/.ansible/tmp"
    - "**/.ansible_async"
  changes: [added, changed]
  reason: Shells, editors and Ansible note their use in the home folder. Histories are still searched for secrets.

- subjects:
    - /var/backups/alternatives.tar.*
    - /var/backups/apt.extended_states.*
    - /var/backups/dpkg.*
    - /var/lib/apt/daily_lock
    - /var/lib/apt/periodic/*
    - /var/lib/logrotate/*status
    - /var/lib/man-db/auto-update
    - /var/lib/mlocate/*.db
    - /var/lib/plocate/*.db
    - /var/spool/anacron/*
    - /var/cache/man/**
  reason: Daily jobs keep backups, stamps and indexes.

- subjects:
    - /var/cache/apt/*.bin
    - /var/cache/apt/archives
    - /var/cache/apt/archives/*_*.deb
    - /var/cache/apt/archives/lock
    - /var/cache/apt/archives/partial/**
    - /var/cache/debconf/*.dat*
    - /var/cache/debconf/tmp.ci
    - /var/cache/ldconfig/**
    - /var/cache/dnf/**
    - /var/cache/yum/**
    - /var/cache/apk/*
    - /var/lib/apt/extended_states
    - /var/lib/apt/lists/*_*
    - /var/lib/apt/lists/auxfiles
    - /var/lib/apt/lists/lock
    - /var/lib/apt/lists/partial/**
    - /var/lib/dpkg/alternatives/*
    - /var/lib/dpkg/available*
    - /var/lib/dpkg/diversions*
    - /var/lib/dpkg/info/*.*
    - /var/lib/dpkg/lock*
    - /var/lib/dpkg/statoverride*
    - /var/lib/dpkg/status*
    - /var/lib/dpkg/triggers/*
    - /var/lib/dpkg/updates/*
    - /var/lib/dnf/**
    - /var/lib/rpm/*
    - /var/lib/yum/**
    - /var/lib/systemd/deb-systemd-*/**
    - /var/lib/ucf/cache/*
    - /var/lib/ucf/hashfile*
    - /var/lib/ucf/registry*
    - /usr/lib/sysimage/rpm/*
    - /lib/apk/db/*
    - /etc/apk/world
    - /etc/ld.so.cache
    - /var/log/apt/eipp.log.xz
  reason: Package managers keep databases and caches. Packages are judged as packages.

- subjects: [/var/log/alternatives.log, /var/log/apt, /var/log/apt/history.log, /var/log/apt/term.log, /var/log/dpkg.log]
  changes: [added]
  owner: root
  reason: Package managers start their logs on first use.

- subjects:
    - /etc/cni/net.d/cni.lock
    - /etc/containers/networks
    - /etc/containers/networks/netavark.lock
    - /dev/shm/libpod_lock
    - /run/containerd/**
    - /run/containers/**
    - /run/crun/**
    - /run/docker/**
    - /run/libpod/**
    - /run/lock/netavark.lock
    - /run/runc/**
    - /run/xtables.lock
    - /var/lib/cni/**
    - /var/lib/containerd/**
    - /var/lib/containers/**
    - /var/lib/docker/**
  reason: Container engines keep their own state. Containers and images are judged as such.

- subjects: [/run/aftermath/console.log]
  changes: [changed]
  reason: A lab container's log grows. It is still searched for secrets.

- subjects: ["**/__pycache__", "**/__pycache__/*.pyc"]
  reason: Python compiles what it imports.

- subjects:
    - /etc/.pwd.lock
    - /etc/group
    - /etc/group-
    - /etc/gshadow
    - /etc/gshadow-
    - /etc/passwd
    - /etc/passwd-
    - /etc/shadow
    - /etc/shadow-
    - /etc/subgid
    - /etc/subgid-
    - /etc/subuid
    - /etc/subuid-
    - /var/spool/cron/atjobs/.SEQ
  changes: [added, changed]
  reason: Accounts and at jobs are judged as records.

- subjects: [/etc/ssl/certs/ca-certificates.crt, /etc/ssl/certs/java/cacerts, /etc/pki/ca-trust/extracted/**]
  changes: [added, changed]
  reason: Bundles are generated. The authorities in them are judged one by one.

- subjects: [/etc/ufw/*.rules.2*_*, /etc/firewalld/**/*.xml.old, /etc/firewalld/firewalld.conf.old, /etc/lvm/archive/**, /etc/lvm/backup/**]
  changes: [added, changed]
  owner: root
  reason: These tools keep a copy of what they rewrite.

- kind: process
  subjects:
    - "sshd: *@**"
    - "sshd: * [*]"
    - "sshd: [*]"
    - "sshd-session: **"
    - "**/sftp-server"
    - "**/systemd --user"
    - (sd-pam)
    - -bash
    - -sh
    - -ash
    - -zsh
    - "**/sbin/agetty **"
    - "**/systemd-executor **"
  reason: Logins come and go. What runs inside one is still judged.

- kind: service
  subjects:
    - user@*.service
    - user-runtime-dir@*.service
    - getty@*.service
    - serial-getty@*.service
    - ssh@*.service
    - sshd@*.service
    - modprobe@*.service
    - systemd-fsck*.service
    - systemd-coredump@*.service
    - systemd-rfkill.*
    - systemd-ask-password-*
  reason: systemd starts and stops these for logins, devices and boots.

- kind: sysctl
  subjects:
    - kernel.ns_last_pid
    - kernel.tainted
    - kernel.perf_event_max_sample_rate
    - kernel.msg_next_id
    - kernel.sem_next_id
    - kernel.shm_next_id
    - kernel.hung_task_warnings
    - kernel.sched_domain.*
    - kernel.random.*
    - kernel.cad_pid
    - net.netfilter.nf_log.*
    - net.ipv6.conf.*.mtu
    - vm.drop_caches
    - vm.stat_refresh
  reason: The kernel moves these itself.

- kind: mount
  subjects:
    - /run/user/*/**
    - /run/credentials/**
    - /proc/sys/fs/binfmt_misc
    - /proc/fs/nfsd
    - /run/rpc_pipefs
    - /sys/kernel/debug/tracing
    - /run/netns/**
    - /run/docker/netns/*
    - /var/lib/docker/**
    - /var/lib/containers/storage/**
    - /run/containers/storage/**
  reason: Logins, services and container engines mount these as they need them.

- kind: network
  subjects: ["route ** table 220"]
  reason: strongSwan keeps its routes in this table, and they come and go with its tunnels.

- kind: network
  subjects:
    - link veth???????*
    - netns netns-????????-*
    - netns cni-????????-*
    - link docker0
    - link podman0
    - link cni-podman0
    - "** dev docker0"
    - "** dev podman0"
    - "** dev cni-podman0"
    - link sit0
    - link tunl0
    - link gre0
    - link gretap0
    - link erspan0
    - link ip_vti0
    - link ip6tnl0
  reason: Container engines make these for their containers, and tunnel modules when they load.

- kind: firewall
  subjects:
    - "* * DOCKER*"
    - "* * CNI-*"
    - "* * NETAVARK*"
    - "* * f2b-*"
    - "* f2b-table *"
    - "* netavark *"
    - "** -j DOCKER*"
    - "** -j CNI-*"
    - "** -j NETAVARK*"
    - "** -j f2b-*"
    - "** docker0 **"
  reason: Container engines and fail2ban keep rules of their own.

- subjects:
    - /var/tmp/frr
    - /var/tmp/frr/watchfrr.*
    - /var/tmp/frr/zebra.*
    - /var/tmp/frr/*d.*
    - /var/tmp/frr/*.*/logbuf.*
    - /etc/frr/*.conf.sav
  reason: FRR's daemons each keep a buffer for their log, and saving its configuration keeps the one before.

- system: vyos
  subjects:
    - /tmp/vyos-config-status
    - /tmp/vyos-configd-script-stdout
    - /tmp/boot-config-trace
    - /run/vyos-configd.sock
    - /run/vyos-hostsd/*
    - /run/vyatta/**
    - /run/frr/config/*
    - /run/dhclient/*.lease*
    - /run/nftables*.conf
    - /config/dhcp/*.csv*
    - /config/dhcpd*.leases*
    - /config/vyos-*.log
    - /var/log/vyatta/**
    - /var/log/atop/*
    - /var/lib/snmp/snmpd.conf
  reason: VyOS keeps the status and logs of its commits, leases, and what it last gave to FRR and nftables.

- system: vyos
  kind: mount
  subjects: [/opt/vyatta/config/tmp/*]
  reason: Each configuration session has a mount. What it holds is judged as configuration.

- system: vyos
  kind: process
  subjects: [-vbash, "unionfs-fuse **/opt/vyatta/config/**", "/usr/bin/unionfs-fuse **/opt/vyatta/config/**"]
  reason: Logins and configuration sessions come and go.

- system: openwrt
  subjects:
    - /tmp/dhcp.leases
    - /tmp/hosts/*
    - /tmp/resolv.conf
    - /tmp/resolv.conf.d/*
    - /tmp/dnsmasq*.d
    - /tmp/etc
    - /tmp/etc/dnsmasq.conf.*
    - /tmp/lock/*.lock
    - /tmp/state/*
    - /tmp/run/*.pid
    - /tmp/run/*.lock
    - /tmp/run/config.md5
    - /tmp/run/fw4.state
    - /tmp/run/dnsmasq/**
    - /tmp/run/rpcd
    - /tmp/run/ubus/**
    - /tmp/log/lastlog
    - /tmp/log/wtmp
    - /tmp/luci-*cache*/**
    - /tmp/opkg-lists/**
    - /tmp/cache/apk/**
    - /tmp/cache
    - /usr/lib/opkg/status
    - /usr/lib/opkg/info/*.*
    - /etc/urandom.seed
    - /etc/seedrng/*
  reason: OpenWrt keeps leases, locks, state and package lists in /tmp, which is also its /var.

- system: sonic
  subjects:
    - /host/reboot-cause/**
    - /var/cache/sonic/**
    - /run/redis*/**
    - /tmp/cache/**
    - /tmp/portstat-*/**
    - /var/log/swss/*.rec*
  reason: SONiC keeps its databases, caches, counters and the causes of its reboots.

- system: freebsd
  subjects:
    - /var/run/*.pid
    - /var/run/*.lock
    - /var/run/*.sock*
    - /var/run/utx.active
    - /var/run/dhclient/*
    - /var/run/ld-elf*.hints
    - /var/log/utx.*
    - /var/db/dhclient.leases.*
    - /var/db/entropy/*
    - /var/db/ntpd.drift
    - /var/db/ntp/*
    - /var/db/pkg/**
    - /var/cache/pkg/**
    - /boot/entropy
    - /entropy
    - /etc/master.passwd
    - /etc/pwd.db
    - /etc/spwd.db
    - "**/.history"
  reason: Daemons, logins and pkg keep their records. Accounts and packages are judged as such.

- system: freebsd
  kind: process
  subjects: ["-csh*", "-sh (sh)", "/usr/libexec/getty **", "sleep *", "/bin/sh /usr/local/sbin/opnsense-shell"]
  reason: Logins come and go, and the system's own loops sleep. A loop that is new is still judged.

- system: freebsd
  kind: sysctl
  subjects: [kern.boottime, kern.arandom, kern.lastpid, kern.ipc.*_failed, kern.sched.*, net.inet.carp.demotion]
  reason: The kernel moves these itself.

- system: opnsense
  subjects:
    - /tmp/rules.debug*
    - /tmp/rules.limits
    - /tmp/ifconfig.debug
    - /tmp/*_router*
    - /tmp/*_defaultgw*
    - /tmp/*_nameserver*
    - /tmp/*_searchdomain*
    - /tmp/*_oldip*
    - /tmp/*.lock
    - /tmp/*.status
    - /tmp/configd_*
    - /tmp/mdl_cache_*.json
    - /tmp/opnsense_*_cache.*
    - /tmp/pkg_upgrade.*
    - /tmp/php-fastcgi.socket-*
    - /var/lib/php/**
    - /var/db/rrd/*
    - /var/db/aliastables/*
    - /var/db/dnsmasq.leases
    - /var/db/hostwatch/*
    - /var/dhcpd/var/db/*
    - /var/unbound/data/*
    - /var/log/*/*_????????.log
    - /var/log/*/latest.log
    - /conf/event_config_changed.json
    - /conf/*.tgz
  reason: OPNsense keeps its generated ruleset, gateway notes, caches, graphs, leases and daily logs.

- system: opnsense
  kind: firewall
  subjects: ["pf tables @bogons*", "pf tables @sshlockout", "pf tables @virusprot"]
  reason: OPNsense fills these tables by itself.
