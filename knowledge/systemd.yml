---
name: systemd
kinds:
  - kind: general_package
    names: [systemd*, udev, dbus*]
    reason: Every service uses them.
  - kind: on_request_unit
    names: [systemd-logind.service, systemd-timedated.service, systemd-hostnamed.service, systemd-localed.service, accounts-daemon.service, user@*.service]
    reason: They change configuration only when somebody asks them to.
  - kind: protective_unit
    names: [systemd-journald*]
    reason: It keeps the record of what happens.
  - kind: read_by_root
    names: [/etc/systemd/system/**, /usr/lib/systemd/system/**, /etc/tmpfiles.d/*, /etc/init.d/*]
    reason: Whoever can change a unit can run anything as root.
  - kind: configuration
    names: [/run/systemd/system.control/*.service.d/**]
    reason: systemd writes these for whoever sets a property until the next boot.
  - kind: configuration
    names: [/var/lib/systemd/linger/*]
    reason: A file there keeps that user's services running.
  - kind: looks_after
    names: [/etc/tmpfiles.d/*.conf, /usr/lib/tmpfiles.d/*.conf, /etc/sysusers.d/*.conf, /usr/lib/sysusers.d/*.conf]
    reason: They make the folders and accounts that they name.
  - kind: key_store
    names: [/etc/credstore*/**]
    reason: systemd looks for a unit's credentials there.
  - kind: credential_store
    names: [/etc/credstore*/**]
    reason: systemd looks for a unit's credentials there.
settings:
  - files: &drop_ins ["**/systemd/*/*.service.d/*.conf"]
    line: '^\s*(?:User|Group)\s*=\s*(?:root|0|)\s*$'
    effect: unsafe
    asked_by: '\broot\b(?! (?:folder|director))'
    reason: It runs the service as root, in place of its own account.
  - files: *drop_ins
    line: &unconfined '^\s*(?:Protect\w+|Private\w+|NoNewPrivileges|Restrict\w+|MemoryDenyWriteExecute|LockPersonality|DynamicUser)\s*=\s*(?:no|false|off|0)\s*$|^\s*(?:SystemCallFilter\s*=|ReadWritePaths\s*=\s*/)\s*$'  # yamllint disable-line rule:line-length
    effect: unsafe
    asked_by: sandbox|confine
    reason: It takes the service out of its sandbox.
  - files: ["**/systemd/*/*.service"]
    line: *unconfined
    replaces: '=\s*(?:yes|true|on|1|full|strict)'
    effect: unsafe
    asked_by: sandbox|confine
    reason: It takes the service out of its sandbox.
saves:
  - state: network
    files: [/etc/systemd/network/*.network, /etc/systemd/network/*.netdev, /etc/systemd/network/*.link, /etc/systemd/network/*.d/*.conf]
    units: [systemd-networkd, systemd-resolved]
    reason: networkd sets up each link at boot.
