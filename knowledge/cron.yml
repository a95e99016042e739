---
name: cron
kinds:
  - kind: scheduler_package
    names: [cron, cronie]
    reason: A job needs one of them.
  - kind: scheduler_unit
    names: [cron.service, crond.service, atd.service, anacron.service]
    reason: A process gets into them by being a job.
  - kind: cron_unit
    names: [cron.service, crond.service]
    reason: A table's jobs run only while one of them does.
  - kind: general_package
    names: [cron*]
    reason: That one job is needed says nothing about the others.
  - kind: read_by_root
    names: [/etc/crontab, /etc/cron.*/*]
    reason: A system table names the user of each job.
  - kind: list_of_others
    names: [/etc/crontab, /etc/cron.d/**, /var/spool/cron/**, /etc/crontabs/*]
    reason: Each job is judged by itself.
