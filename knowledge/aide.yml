---
name: aide
kinds:
  - kind: scanner
    names: [aide, tripwire, samhain, rkhunter, clamscan, debsums]
    reason: They read every file that they guard, and notice when one goes.
  - kind: protective_unit
    names: [aide*, dailyaidecheck*]
    reason: It watches for changed files.
  - kind: list_of_others
    names: [/etc/aide/**]
    reason: Its rules name the files that it watches, not those that it needs.
needs:
  - packages: [aide, aide-common]
    paths: [/var/lib/aide/*, /etc/aide/aide.conf.d/*]
    reason: It reads its database and rules only when a check runs.
