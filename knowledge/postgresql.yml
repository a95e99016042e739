---
name: postgresql
kinds:
  - kind: local_port
    names: [tcp/5432]
    reason: It listens on loopback unless told otherwise.
  - kind: credential_store
    names: [/root/.pgpass, /home/*/.pgpass, /var/lib/*/.pgpass]
    reason: Its clients look for passwords there.
  - kind: configuration
    names: ["**/postgresql.auto.conf", "**/pg_hba.conf", "**/postgresql.conf"]
    reason: They may lie in the data folder, and ALTER SYSTEM writes the first.
settings:
  - files: ["**/pg_hba.conf"]
    line: '^\s*host\w*\s+\S+\s+\S+\s+(?!127\.|::1|localhost)\S.*\strust\b'
    effect: trusting
    reason: PostgreSQL lets other hosts in without a password.
  - files: &settings ["**/postgresql*.conf", /etc/postgresql/**/conf.d/*]
    line: '^\s*(?:fsync|full_page_writes)\s*=\s*''?(?:off|false|0)'
    effect: unsafe
    asked_by: fsync|full_page_writes
    reason: A crash can now corrupt the database.
  - files: *settings
    line: '^\s*(?:log_statement\s*=\s*''?all|log_min_messages\s*=\s*''?debug)'
    effect: debugging
    asked_by: log_statement|(?:all|every) (?:statement|quer)
    reason: PostgreSQL logs every statement.
logins:
  program: [/usr/lib/postgresql/*/bin/postgres, /usr/bin/postgres, /usr/pgsql-*/bin/postgres]
  command: >-
    cd / && runuser -u postgres -- psql -XAtw -F "$(printf '\t')" -c
    "SELECT rolname, CASE WHEN rolsuper THEN 'all-rights' ELSE '' END FROM pg_roles WHERE rolcanlogin AND rolname <> 'postgres'"
  reason: Roles are kept in the database, where no file shows them.
noise:
  - subjects: [/dev/shm/PostgreSQL.*, /tmp/.s.PGSQL.*]
    owner: postgres
    holds: data
    reason: PostgreSQL keeps its shared memory and sockets here while it runs.
  - subjects: ["**/.psql_history"]
    changes: [added, changed]
    holds: data
    reason: Its prompt keeps a history, which is still searched for secrets.
