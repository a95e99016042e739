---
name: sudo
kinds:
  - kind: admin_group
    names: [sudo, wheel, admin]
    reason: Their members may run anything as root.
  - kind: general_package
    names: [sudo, doas, opendoas]
    reason: Using it explains nothing about its rules.
  - kind: list_of_others
    names: [/etc/sudoers, /etc/sudoers.d/**, /etc/doas.conf, /etc/doas.d/**]
    reason: Each rule is judged by itself.
  - kind: never_read
    names: [/etc/sudoers.d/*.*]
    reason: sudo skips a name with a dot.
