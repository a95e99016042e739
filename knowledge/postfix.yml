---
name: postfix
kinds:
  - kind: open_port
    names: [tcp/25]
    reason: A mail server listens on every address unless told otherwise.
settings:
  - files: [/etc/postfix/main.cf]
    line: '^\s*(?:mynetworks\s*=.*(?:0\.0\.0\.0|\[::\])/0|smtpd_relay_restrictions\s*=\s*permit\s*$)'
    effect: unsafe
    reason: Postfix relays mail for anybody.
  - files: [/etc/postfix/main.cf]
    line: '^\s*(?:debug_peer_list\s*=\s*\S|soft_bounce\s*=\s*yes)'
    effect: debugging
    asked_by: debug|soft.bounce
    reason: The setting is meant for trying Postfix out.
needs:
  - packages: [postfix]
    paths: [/etc/aliases, /etc/aliases.db, /etc/mailname, /etc/postfix/*.db, /var/spool/postfix/**]
    reason: It reads its tables in compiled form, and copies system files into its chroot.
