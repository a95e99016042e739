---
name: nginx
kinds:
  - kind: served
    names: [/usr/share/nginx/html]
    reason: nginx hands it out unless told otherwise.
  - kind: open_port
    names: [tcp/80]
    reason: The default site listens on every address.
settings:
  - files: [/etc/nginx/**]
    line: '^\s*(?:error_log\s+\S+\s+debug|rewrite_log\s+on)'
    effect: debugging
    asked_by: debug
    reason: nginx logs every step of each request.
  - files: [/etc/nginx/**]
    line: '\bautoindex\s+on'
    effect: unsafe
    certain: false
    asked_by: listing|index|brows
    reason: nginx lists the content of folders.
needs:
  - packages: [nginx, nginx-common]
    paths: [/etc/nginx/sites-enabled/default]
    reason: The default site makes way for the task's own.
