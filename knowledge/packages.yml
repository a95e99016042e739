---
# apt, dnf, apk, opkg and pkg.
name: packages
kinds:
  - kind: package_manager
    names: [apt, apt-get, aptitude, dpkg, dpkg-preconfigure, unattended-upgrade, rpm, dnf, dnf-3, dnf5, yum, zypper, apk, opkg]
    reason: What runs under them is a package's installation.
  - kind: package_script
    names: [/var/lib/dpkg/info/*, /var/lib/dpkg/tmp.ci/*]
    reason: A package's own scripts may write anywhere.
  - kind: general_package
    names: [apt, dpkg, rpm, dnf]
    reason: Every installation uses them.
  - kind: package_made
    names: [/etc/alternatives/**, "/etc/rc?.d/**", /usr/share/**, /usr/lib/**, /boot/**, /var/cache/**, /var/lib/ucf/**, /var/lib/pam/*,
            /var/lib/systemd/deb-systemd-*/**, /var/lib/dpkg/**, /var/lib/xml-core/**, /var/lib/sgml-base/**, /var/lib/initramfs-tools/*,
            /etc/ld.so.cache, /etc/shells, /etc/mailcap, /etc/pam.d/common-*, /etc/apparmor.d/local/*, /etc/xml/*, /etc/sgml/*, /etc/fonts/**,
            /etc/ssl/certs/*, /etc/systemd/*/*.wants, /etc/systemd/*/*.requires, /etc/init.d/.depend.*, /etc/selinux/*/policy/**]
    reason: The triggers and helpers of packages write there, so no package's script names the files.
  - kind: protective_unit
    names: [unattended-upgrades*]
    reason: It installs security updates.
  - kind: credential_store
    names: [/etc/apt/auth.conf, /etc/apt/auth.conf.d/*]
    reason: apt looks for passwords there.
settings:
  - files: [/etc/apt/apt.conf, /etc/apt/apt.conf.d/*]
    line: 'Verify-(?:Peer|Host)\s+"?(?:false|no|0)'
    effect: trusting
    reason: apt no longer checks certificates.
  - files: [/etc/yum*, /etc/yum*/**, /etc/dnf/**]
    line: '^\s*sslverify\s*=\s*(?:0|false|no)'
    effect: trusting
    reason: dnf no longer checks certificates.
needs:
  - packages: [unattended-upgrades]
    paths: [/etc/apt/apt.conf.d/*periodic, /etc/apt/apt.conf.d/*upgrades*, /var/log/unattended-upgrades/**]
    services: [apt-daily.timer, apt-daily-upgrade.timer]
    reason: It reads apt's settings, and only when its timer fires.
noise:
  - subjects: [/var/log/unattended-upgrades/*.log, /var/lib/unattended-upgrades/kept-back, /run/unattended-upgrades.*]
    changes: [added, changed]
    owner: root
    holds: data
    reason: Unattended upgrades keep their logs and locks.
