---
name: rabbitmq
kinds:
  - kind: open_port
    names: [tcp/4369, tcp/5672, tcp/25672]
    reason: It listens on every address unless told otherwise.
  - kind: credential_store
    names: [/root/.erlang.cookie, /home/*/.erlang.cookie, /var/lib/*/.erlang.cookie]
    reason: Erlang nodes share this secret.
settings:
  - files: [/etc/rabbitmq/**]
    line: '^\s*loopback_users(?:\s*=\s*none|\.guest\s*=\s*false)'
    effect: unsafe
    asked_by: guest
    reason: The user guest, whose password is known, can log in from other hosts.
