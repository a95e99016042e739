---
name: rsyslog
kinds:
  - kind: protective_unit
    names: [rsyslog*]
    reason: It keeps the record of what happens.
  - kind: looks_after
    names: [/etc/rsyslog.d/*.conf]
    reason: A rule files the messages of the program that it names.
settings:
  - files: [/etc/rsyslog.conf, /etc/rsyslog.d/*]
    line: '^\s*\$Debug(?:Level\s+[12]|File)|RSYSLOG_DebugFormat'
    effect: debugging
    asked_by: debug
    reason: rsyslog writes its own debugging output.
noise:
  - subjects: [/var/lib/rsyslog/imjournal.state]
    holds: data
    reason: rsyslog notes how far it has read the journal.
