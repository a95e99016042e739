---
name: audit
kinds:
  - kind: protective_unit
    names: [auditd*]
    reason: It keeps the record of what happens.
  - kind: list_of_others
    names: [/etc/audit/**]
    reason: Its rules name the files that it watches, not those that it needs.
needs:
  - packages: [auditd, audit]
    paths: [/etc/audit/rules.d/*.rules, /etc/audit/audit.rules*]
    reason: augenrules joins the rules into one file, and keeps the one before.
