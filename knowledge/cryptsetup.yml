---
name: cryptsetup
kinds:
  - kind: key_store
    names: [/etc/cryptsetup-keys.d/*, /etc/luks/*, /etc/luks-keys/*]
    reason: Volumes are opened at boot with the keys there.
needs:
  - mounts: [/dev/mapper/*]
    paths: [/etc/crypttab]
    reason: systemd reads it at the very start of a boot.
  - text: '(?m)^\S+\s+\S+\s+\S+\s+(?:\S+,)?luks\b'
    software: [cryptsetup, systemd-cryptsetup]
    reason: They open and look after what crypttab lists.
