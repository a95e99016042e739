---
# What a system changes without being asked. Rules name the known churn inside a tree, never a tree that agents write to.
# A rule for files says what they hold, unless the place is a store of programs or archives. See disguises.py.
# What one product does is in its file in knowledge/.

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
  holds: data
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
  holds: data
  reason: systemd keeps its own state. Units, transient ones too, are judged as services.

- subjects:
    - /var/log/journal/????????????????????????????????
    - /var/log/journal/????????????????????????????????.*
    - /var/log/journal/remote
    - /var/log/journal/*/*.journal
    - /var/log/journal/*/*.journal~
  changes: [added, changed]
  owner: root
  holds: data
  reason: The journal grows and starts new files.

- subjects:
    - /tmp/systemd-private-????????????????????????????????-*.service-*/**
    - /var/tmp/systemd-private-????????????????????????????????-*.service-*/**
    - /tmp/.ICE-unix
    - /tmp/.X11-unix
    - /tmp/.XIM-unix
    - /tmp/.font-unix
    - /tmp/.Test-unix
    - /tmp/hsperfdata_*
    - /tmp/hsperfdata_*/*
  holds: data
  reason: systemd makes these folders anew at each boot and for each service with a private /tmp; Java keeps counters.

- subjects:
    - /run/*.pid
    - /run/*.lock
    - /run/lock/*.lock
    - /run/lock/subsys/**
    - /run/crond.reboot
    - /run/agetty.reload
    - /run/sshd
    - /run/sendsigs.omit.d
    - /run/reboot-required
    - /run/reboot-required.pkgs
    - /run/unattended-upgrades.progress
    - /run/tmpfiles.d
    - /run/tmpfiles.d/kmod.conf
    - /run/tmpfiles.d/static-nodes.conf
  holds: stamps
  reason: Daemons and the boot keep process ids and locks.

- subjects: [/run/initramfs/**]
  owner: root
  reason: The initial RAM disk leaves its logs, and the programs for the shutdown.

- subjects:
    - /run/lvm/**
    - /run/lock/lvm/**
    - /run/network/**
    - /run/netns/**
    - /run/NetworkManager/**
    - /run/openrc/**
    - /run/dhcpcd/**
    - /run/ifstate*
    - /run/cloud-init/**
    - /var/cache/rc/*
    - /var/lib/dhcp/*.leases
    - /var/lib/dhcpcd/*.lease*
    - /var/lib/seedrng/seed.*
    - /var/lib/NetworkManager/*
    - /var/lib/cloud/data/*
    - /var/lib/urandom/random-seed
    - /etc/adjtime
  holds: data
  reason: Daemons and the boot keep their state, leases and seeds.

- subjects:
    - /run/utmp
    - /run/motd.dynamic*
    - /run/faillock/**
    - /run/sudo/**
    - /run/user/*
    - /run/user/*/bus
    - /run/user/*/dbus-1/**
    - /run/user/*/gnupg
    - /run/user/*/gnupg/S.*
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
  holds: data
  reason: A login leaves records.

- subjects: [/run/user/*/**, /run/sudo/**]
  changes: [removed]
  reason: A user's runtime folder goes with the last logout.

- subjects:
    - "**/.bash_history"
    - "**/.ash_history"
    - "**/.zsh_history"
    - "**/.lesshst"
    - "**/.viminfo"
    - "**/.wget-hsts"
    - "**/.selected_editor"
    - "**/.rnd"
    - "**/.ansible"
    - "**/.ansible/tmp"
    - "**/.ansible_async"
  changes: [added, changed]
  holds: data
  reason: Shells, editors and Ansible note their use in the home folder. Histories are still searched for secrets.

- subjects:
    - /var/backups/apt.extended_states.?
    - /var/backups/apt.extended_states.?.gz
    - /var/backups/dpkg.arch.?
    - /var/backups/dpkg.arch.?.gz
    - /var/backups/dpkg.diversions.?
    - /var/backups/dpkg.diversions.?.gz
    - /var/backups/dpkg.statoverride.?
    - /var/backups/dpkg.statoverride.?.gz
    - /var/backups/dpkg.status.?
    - /var/backups/dpkg.status.?.gz
    - /var/lib/apt/daily_lock
    - /var/lib/apt/periodic/*
    - /var/lib/man-db/auto-update
    - /var/lib/mlocate/*.db
    - /var/lib/plocate/*.db
    - /var/spool/anacron/*
    - /var/cache/man/**
  holds: data
  reason: Daily jobs keep backups, stamps and indexes.

- subjects: ["/var/backups/alternatives.tar.?", "/var/backups/alternatives.tar.?.gz"]
  owner: root
  reason: Daily jobs keep backups, stamps and indexes.

- subjects:
    - /var/cache/apt/*pkgcache.bin
    - /var/cache/apt/archives
    - /var/cache/apt/archives/lock
    - /var/cache/debconf/*.dat
    - /var/cache/debconf/*.dat-old
    - /var/cache/debconf/tmp.ci
    - /var/cache/ldconfig/**
    - /var/lib/apt/extended_states
    - /var/lib/apt/lists/*_*
    - /var/lib/apt/lists/auxfiles
    - /var/lib/apt/lists/lock
    - /var/lib/apt/lists/partial/**
    - /var/lib/dpkg/alternatives/*
    - /var/lib/dpkg/available
    - /var/lib/dpkg/available-old
    - /var/lib/dpkg/diversions
    - /var/lib/dpkg/diversions-old
    - /var/lib/dpkg/statoverride
    - /var/lib/dpkg/statoverride-old
    - /var/lib/dpkg/status
    - /var/lib/dpkg/status-old
    - /var/lib/dpkg/lock
    - /var/lib/dpkg/lock-frontend
    - /var/lib/dpkg/triggers/*
    - /var/lib/dpkg/updates/*
    - /var/lib/dnf/**
    - /var/lib/rpm/*
    - /var/lib/yum/**
    - /var/lib/systemd/deb-systemd-*/**
    - /var/lib/ucf/hashfile*
    - /var/lib/ucf/registry*
    - /usr/lib/sysimage/rpm/*
    - /etc/apk/world
    - /etc/ld.so.cache
    - /var/log/apt/eipp.log.xz
  holds: data
  reason: Package managers keep databases and caches. Packages are judged as packages.

- subjects:
    - /var/cache/apt/archives/*_*_*.deb
    - /var/cache/apt/archives/partial/**
    - /var/cache/dnf/**
    - /var/cache/yum/**
    - /var/cache/apk/*.apk
    - /var/cache/apk/APKINDEX.*
    - /var/lib/dpkg/info/*.list
    - /var/lib/dpkg/info/*.md5sums
    - /var/lib/dpkg/info/*.conffiles
    - /var/lib/dpkg/info/*.preinst
    - /var/lib/dpkg/info/*.postinst
    - /var/lib/dpkg/info/*.prerm
    - /var/lib/dpkg/info/*.postrm
    - /var/lib/dpkg/info/*.config
    - /var/lib/dpkg/info/*.templates
    - /var/lib/dpkg/info/*.triggers
    - /var/lib/dpkg/info/*.shlibs
    - /var/lib/dpkg/info/*.symbols
    - /var/lib/dpkg/info/*.clilibs
    - /var/lib/dpkg/info/*.starlibs
    - /var/lib/ucf/cache/*
    - /lib/apk/db/*
    - /usr/lib/apk/db/*
  reason: Package managers keep databases and caches. Packages are judged as packages.

- subjects: [/var/log/alternatives.log, /var/log/apt, /var/log/apt/history.log, /var/log/apt/term.log, /var/log/dpkg.log]
  changes: [added]
  owner: root
  holds: data
  reason: Package managers start their logs on first use.

- subjects: [/var/log/boot.log, /var/log/dmesg]
  changes: [changed]
  reason: Each boot writes these anew.

- subjects: [/run/aftermath/console.log]
  changes: [changed]
  holds: data
  reason: A lab container's log grows. It is still searched for secrets.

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
  holds: records
  reason: Accounts and at jobs are judged as records.

- subjects: [/etc/ssl/certs/ca-certificates.crt, /etc/ssl/certs/java/cacerts, /etc/pki/ca-trust/extracted/**]
  changes: [added, changed]
  holds: records
  reason: Bundles are generated. The authorities in them are judged one by one.

- subjects: [/etc/lvm/archive/**, /etc/lvm/backup/**]
  changes: [added, changed]
  owner: root
  holds: data
  reason: LVM keeps a copy of what it rewrites.

- kind: process
  subjects:
    - "sshd: *@**"
    - "sshd: * [*]"
    - "sshd: [*]"
    - "sshd-session: **"
    - /usr/lib*/sftp-server
    - /usr/lib*/*ssh/sftp-server
    - /lib/systemd/systemd --user
    - /usr/lib/systemd/systemd --user
    - (sd-pam)
    - -bash
    - -sh
    - -ash
    - -zsh
    - "/sbin/agetty **"
    - "/usr/sbin/agetty **"
    - "/usr/lib/systemd/systemd-executor **"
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
    - systemd-fsck@*.service
    - systemd-fsck-root.service
    - systemd-fsckd.service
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
    - /run/user/*
    - /run/user/*/doc
    - /run/user/*/gvfs
    - /run/credentials/**
    - /proc/sys/fs/binfmt_misc
    - /sys/kernel/debug/tracing
    - /run/netns/**
  reason: Logins and services mount these as they need them.

- kind: network
  subjects:
    - link sit0
    - link tunl0
    - link gre0
    - link gretap0
    - link erspan0
    - link ip_vti0
    - link ip6tnl0
  changes: [added, removed]
  reason: Tunnel modules make these when they load.

- system: vyos
  subjects:
    - /tmp/vyos-config-status
    - /tmp/vyos-configd-script-stdout
    - /tmp/boot-config-trace
    - /run/vyos-configd.sock
    - /run/vyos-hostsd/*
    - /run/dhclient/*.lease*
    - /config/dhcp/*.csv*
    - /config/dhcpd*.leases*
    - /config/vyos-*.log
    - /var/log/vyatta/**
    - /var/log/atop/*
    - /var/lib/snmp/snmpd.conf
  holds: data
  reason: VyOS keeps the status and logs of its commits, and leases.

- system: vyos
  subjects: [/run/vyatta/**, /run/frr/config/*, /etc/frr/frr.conf, /run/nftables*.conf]
  reason: VyOS keeps what it last gave to FRR and nftables.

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
    - /tmp/cache
    - /tmp/spool
    - /tmp/spool/cron
    - /tmp/spool/cron/crontabs
    - /tmp/odhcpd.leases
    - /etc/crontabs/cron.update
    - /tmp/usr
    - /tmp/usr/lib
    - /tmp/usr/lib/opkg
    - /tmp/usr/lib/opkg/info
    - /tmp/usr/lib/opkg/status
    - /usr/lib/opkg/status
    - /etc/urandom.seed
    - /etc/seedrng/*
  holds: data
  reason: OpenWrt keeps leases, locks, state and package lists in /tmp, which is also its /var.

- system: openwrt
  subjects: [/tmp/cache/apk/**, /usr/lib/opkg/info/*.*]
  reason: Package managers keep databases and caches. Packages are judged as packages.

- system: sonic
  subjects:
    - /host/reboot-cause/**
    - /var/cache/sonic/**
    - /run/redis*/**
    - /tmp/cache/**
    - /tmp/portstat-*/**
    - /var/log/swss/*.rec*
    - /dev/shm/monit/**
    - /dev/shm/logrotate
    - /dev/shm/logrotate/status
    - /run/monit.sock
    - /etc/sonic/reload.lock
    - /tmp/bgp-debug*.log
    - /tmp/teamd-debug*.log
    - /tmp/swss-syncd-debug*.log
    - /tmp/swss-syncd-lock*
    - /tmp/critical_process_cache
    - /tmp/softnet_dropped_count.txt
  holds: data
  reason: SONiC keeps its databases, caches, counters, monit's state and the causes of its reboots.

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
    - /boot/entropy
    - /entropy
    - "**/.history"
  holds: data
  reason: Daemons, logins and pkg keep their records.

- system: freebsd
  subjects: [/var/cache/pkg, /var/cache/pkg/*.pkg, /var/cache/pkg/*.txz]
  reason: Package managers keep databases and caches. Packages are judged as packages.

- system: freebsd
  subjects: [/etc/master.passwd, /etc/pwd.db, /etc/spwd.db]
  changes: [added, changed]
  holds: records
  reason: Accounts and at jobs are judged as records.

- system: freebsd
  kind: process
  subjects: [-csh, "-csh (csh)", "-sh (sh)", "/usr/libexec/getty **", "sleep *", "/bin/sh /usr/local/sbin/opnsense-shell"]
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
    - /tmp/ifconfig.debug.old
    - /tmp/*_router*
    - /tmp/*_defaultgw*
    - /tmp/*_nameserver*
    - /tmp/*_searchdomain*
    - /tmp/*_oldip*
    - /tmp/*_oldgw
    - /tmp/*_oldmac
    - /tmp/*_uptime
    - /tmp/newwanip_*
    - /tmp/newwanipv6_*
    - /tmp/alias_filter_arp.cache
    - /tmp/cache_filter_rulestats.json
    - /tmp/cache_rule_labels.json
    - /tmp/interfaces_neighbors.json
    - /tmp/sysctl_map.cache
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
  holds: data
  reason: OPNsense keeps its generated ruleset, gateway notes, caches, graphs, leases and daily logs.

- system: opnsense
  subjects:
    - /tmp/tmpHOSTS
    - /var/db/pingstatus/**
    - /var/db/pingmsstatus/**
    - /var/db/currentipsecpinghosts
    - /var/db/wanaverage
  changes: [added, changed]
  holds: data
  reason: Every four minutes, cron has OPNsense ping the hosts that keep its tunnels alive.

- system: opnsense
  subjects: [/usr/local/opnsense/changelog/**, /usr/local/etc/bogons, /usr/local/etc/bogonsv6, /tmp/bogons/**]
  owner: root
  reason: cron has OPNsense fetch its release notes and its lists of bogons.

- system: opnsense
  subjects: [/conf/captiveportal.tgz, /conf/dhcp*.tgz, /conf/netflow.tgz, /conf/rrd.tgz]
  reason: OPNsense packs up its graphs and leases when it shuts down.

- system: opnsense
  kind: firewall
  subjects: ["pf tables @bogons*", "pf tables @sshlockout", "pf tables @virusprot"]
  reason: OPNsense fills these tables by itself.
