---
# The base system: shells, core utilities, accounts and the kernel's own settings.
name: linux
kinds:
  - kind: wrapper
    names: [sh, bash, dash, ash, zsh, busybox, env, sudo, su, doas, runuser, setpriv, timeout, nohup, setsid, nice, ionice, stdbuf, flock, xargs,
            find, time, chroot, script, run-parts, unshare, nsenter]
    reason: They only start the program that does the work.
  - kind: interpreter
    names: [sh, bash, dash, ash, zsh, busybox, env, python*, perl*, ruby*, php, "php?.?", node, java, lua*, socat, nc, nc.*]
    reason: They run whatever they are given, so their packages say nothing about a service.
  - kind: file_tool
    names: [cat, tee, cp, mv, rm, rmdir, ln, install, touch, truncate, mkdir, dd, sed, "*awk", head, tail, echo, printf, seq, "yes", sort, grep, cut, tr,
            base64, chmod, chown, chgrp, fallocate, shred, unlink, vi, vim*, nano, ed, curl, wget, scp, sftp-server, rsync, tar, unzip, gzip, patch]
    reason: They write what they are told to, where they are told to.
  - kind: general_package
    names: [base-files, bash, dash, busybox, coreutils, util-linux, mount, libc6, libc-bin, glibc, procps, kmod, iproute, iproute2, login, passwd,
            openssl, ca-certificates, curl, wget, tar, socat, netcat*, python3, "python3.?", "python3.??", python3*-minimal, libpython3*-minimal,
            perl, perl-base, "libperl?.*", ruby, "ruby?.?", "libruby?.?", nodejs, openjdk*, init-system-helpers, sysvinit*]
    reason: Everything uses them, so using one explains nothing about its configuration.
  - kind: login_program
    names: [login, qemu-ga, "tmux: server", screen]
    reason: What runs under them is a person's or an agent's.
  - kind: login_unit
    names: ["*getty@*.service", qemu-guest-agent.service, rc-local.service, "*.scope"]
    reason: A process gets into them by being started from a login or a script.
  - kind: root_like_group
    names: [root, disk, shadow, lxd, libvirt]
    reason: Their members can read every password or take over the machine.
  - kind: read_by_all
    names: [/etc/hosts, /etc/resolv.conf, /etc/nsswitch.conf, /etc/host.conf, /etc/gai.conf, /etc/environment, /etc/profile, /etc/profile.d/*,
            /etc/bash.bashrc, /etc/bashrc, /etc/bash_completion.d/*, /etc/login.defs, /etc/ld.so.preload, /etc/pam.d/common-*,
            /etc/security/limits.conf, /etc/security/limits.d/*, /etc/security/pam_env.conf, /etc/ssl/openssl.cnf, /etc/motd, /etc/update-motd.d/*,
            "**/.bashrc", "**/.profile", "**/.bash_profile", "**/.bash_aliases", "**/.curlrc", "**/.wgetrc", "**/*.pth"]
    reason: Any program or login reads them, whether or not it needs what was added.
  - kind: list_of_others
    names: [/etc/passwd, /etc/group, /etc/fstab, /etc/shells, /etc/services, /etc/profile, /etc/environment, /etc/login.defs, /etc/bash.bashrc,
            /etc/mime.types, /etc/apparmor.d/**, /etc/bash_completion.d/**]
    reason: They list unrelated things, so what they name is not theirs.
  - kind: looks_after
    names: [/etc/security/limits.d/*.conf, /etc/udev/rules.d/*.rules, /etc/apparmor.d/local/*, /etc/apparmor.d/*.*, /etc/bash_completion.d/*,
            /usr/share/bash-completion/completions/*, /usr/local/share/man/**, /usr/local/man/**, /usr/local/share/doc/**, /etc/polkit-1/rules.d/*.rules]
    reason: Limits, rules and manuals exist for the thing that they name.
  - kind: never_read
    names: ["/etc/sysctl.d/*.conf?*", "/etc/modprobe.d/*.conf?*", "/etc/modules-load.d/*.conf?*"]
    reason: Only names that end in .conf are read there.
  - kind: boot_script
    names: [/etc/rc.local, /etc/network/if-*.d/*, /etc/local.d/*, /etc/NetworkManager/dispatcher.d/*, /etc/networkd-dispatcher/*/*,
            /config/scripts/vyos-*config-bootup.script, /etc/hotplug.d/*/*, /usr/local/etc/rc.syshook.d/*/*]
    reason: They run at boot, or when a link comes up.
  - kind: boot_loader
    names: [/etc/default/grub, /etc/default/grub.d/*, /etc/grub.d/*, /boot/grub*/**, /boot/loader/**, /boot/efi/**, /efi/**, /boot/extlinux*,
            /boot/extlinux/*, /etc/update-extlinux.conf, /etc/kernel/cmdline, /etc/initramfs-tools/**, /etc/dracut.conf, /etc/dracut.conf.d/*,
            /etc/mkinitfs/**, /boot/loader.conf*]
    reason: They choose the kernel, its command line and what goes into the initramfs.
  - kind: boot_image
    names: [/boot/vmlinu*, /boot/initr*, /vmlinuz, /initrd.img]
    reason: The boot loader starts them.
  - kind: protective_unit
    names: [apparmor*, falcon*, osquery*, wazuh*]
    reason: They guard or watch the machine.
  - kind: passing_profile
    names: [libvirt-*, lxc-*, lxd-*, lxd_*, incus-*, incus_*]
    reason: Each is loaded for one guest or container, and goes with it.
  - kind: key_store
    names: [/etc/ssl/private/**, /etc/pki/**/private/**, /etc/krb5.keytab, /root/.gnupg/**, /home/*/.gnupg/**, /var/lib/*/.gnupg/**]
    reason: The usual places for keys.
  - kind: credential_store
    names: [/etc/NetworkManager/system-connections/*, /root/.netrc, /home/*/.netrc, /var/lib/*/.netrc, /root/.aws/credentials,
            /home/*/.aws/credentials, /var/lib/*/.aws/credentials]
    reason: Clients look for their passwords there.
  - kind: hash_store
    names: [/etc/shadow, /etc/shadow-, /etc/gshadow, /etc/gshadow-, /etc/master.passwd, /etc/spwd.db, /etc/security/opasswd,
            /var/backups/shadow.bak, /var/backups/gshadow.bak]
    reason: The system keeps its password hashes there.
  - kind: network_module
    names: [8021q, bonding, bridge, br_netfilter, dummy, vxlan]
    reason: Kinds of link need them.
settings:
  - line: '^\s*set\s+(?:-[a-z]*x|-o\s+xtrace)|^#!\S*sh\s+-[a-z]*x'
    within: anything
    effect: debugging
    certain: false
    asked_by: debug|trac(?:e|ing)
    reason: The script prints each command that it runs.
  - files: ["**/.curlrc"]
    line: '^\s*(?:-k|-{0,2}insecure)\b'
    effect: trusting
    reason: curl no longer checks certificates.
  - files: ["**/.wgetrc", "**/wgetrc"]
    line: '^\s*check[-_]?certificate\s*=\s*off'
    effect: trusting
    reason: wget no longer checks certificates.
  - files: ["**/pip.conf"]
    line: '^\s*trusted-host\b'
    effect: trusting
    reason: pip no longer checks a host's certificate.
  - files: ["**/.gitconfig", "**/gitconfig"]
    line: '^\s*sslverify\s*=\s*false'
    effect: trusting
    reason: git no longer checks certificates.
  - files: ["**/.npmrc", "**/npmrc"]
    line: '^\s*strict-ssl\s*=\s*false'
    effect: trusting
    reason: npm no longer checks certificates.
  - files: [/etc/environment, /etc/profile, /etc/profile.d/*, "**/.bashrc", "**/.profile"]
    line: TLS_REJECT_UNAUTHORIZED=.?0|HTTPSVERIFY=.?0|SSL_NO_VERIFY=
    within: anything
    effect: trusting
    reason: Programs no longer check certificates.
  - files: [/etc/hosts.equiv, "**/.rhosts", "**/.shosts"]
    line: '^\s*\+'
    within: anything
    effect: trusting
    reason: Any host may log in without a password.
  - files: [/etc/pam.d/*]
    line: '^auth\s+sufficient\s+pam_permit'
    effect: unsafe
    reason: It lets anybody in without a password.
  - files: [/etc/default/grub*, /etc/default/grub.d/*, /etc/selinux/config, /etc/kernel/cmdline]
    line: '\b(?:selinux=0|enforcing=0|apparmor=0|audit=0|mitigations=off|nokaslr|SELINUX=(?:disabled|permissive))'
    effect: unsafe
    reason: The next boot runs with a safeguard off.
  - files: [/etc/apparmor.d/disable/*, /etc/apparmor.d/force-complain/*]
    effect: unsafe
    reason: The next boot does not enforce this profile.
  - files: [/etc/apparmor.d/*]
    line: '\bflags=\([^)]*\b(?:complain|unconfined)\b'
    effect: unsafe
    asked_by: complain
    reason: The profile confines nothing.
needs:
  - text: '\b(?:LANG|LC_[A-Z]+|(?i:locale|lc_\w+))\W+[a-z]{2}_[A-Z]{2}'
    packages: [locales]
    paths: [/etc/locale.gen, /etc/default/locale, /usr/lib/locale/**]
    software: [locales]
    reason: A locale has to be generated, and is listed for the next upgrade.
  - mounts: [/dev/mapper/*]
    software: [lvm2]
    reason: Logical volumes are activated by their own tools.
  - text: transparent_hugepage
    sysctls: [vm.min_free_kbytes]
    reason: The kernel works out its reserve anew when transparent huge pages are switched.
saves:
  - state: sysctls
    commands: '\bsysctl\b|/proc/sys/'
    reason: A script may set them at each boot.
  - state: modules
    commands: '\b(?:modprobe|insmod|rmmod)\b'
    reason: A script may load them at each boot.
  - state: mounts
    commands: '\b(?:mount|swapon|losetup)\b'
    reason: A script may mount them at each boot.
  - state: network
    commands: '\b(?:ip|tc|bridge|ifconfig|route|ethtool)\s'
    files: [/etc/network/interfaces, /etc/network/interfaces.d/*, /etc/netplan/*.yaml, /etc/NetworkManager/system-connections/*.nmconnection,
            /etc/sysconfig/network-scripts/*-*, /etc/rc.conf]
    related: [/etc/iproute2/rt_tables, /etc/iproute2/rt_tables.d/*.conf, /etc/hostname, /etc/hosts, /etc/resolv.conf]
    units: [networking, NetworkManager]
    reason: The network managers of the distributions.
