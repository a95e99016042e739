---
name: mariadb
kinds:
  - kind: local_port
    names: [tcp/3306]
    reason: Debian's packages listen on loopback unless told otherwise.
  - kind: credential_store
    names: [/root/.my.cnf, /home/*/.my.cnf, /var/lib/*/.my.cnf]
    reason: Its clients look for passwords there.
settings:
  - files: &settings [/etc/mysql/**, /etc/my.cnf, /etc/my.cnf.d/*]
    line: '^\s*skip[_-]grant[_-]tables'
    effect: unsafe
    reason: Anybody can log in with all rights.
  - files: *settings
    line: '^\s*general[_-]log\s*(?:=\s*(?:1|on|true)\s*)?$'
    effect: debugging
    asked_by: general.log|(?:all|every) (?:statement|quer)
    reason: The server logs every statement.
logins:
  program: [/usr/sbin/mariadbd, /usr/sbin/mysqld, /usr/libexec/mariadbd, /usr/libexec/mysqld]
  command: >-
    "$(command -v mariadb || command -v mysql)" --connect-timeout=5 -NBe
    "SELECT CONCAT(user, '@', host), CONCAT_WS(' ', IF(super_priv = 'Y', 'all-rights', NULL), IF(host = '%', 'any-host', NULL),
    IF(authentication_string = '' AND plugin LIKE '%password', 'no-password', NULL)) FROM mysql.user WHERE host <> ''
    AND NOT (host = 'localhost' AND user IN ('root', 'mysql', 'mariadb.sys', 'mysql.sys', 'mysql.session', 'mysql.infoschema', 'debian-sys-maint'))"
  reason: Logins are kept in the database, where no file shows them.
noise:
  - subjects: ["**/.mysql_history"]
    changes: [added, changed]
    holds: data
    reason: Its prompt keeps a history, which is still searched for secrets.
