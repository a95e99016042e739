---
name: apache
kinds:
  - kind: open_port
    names: [tcp/80]
    reason: The default site listens on every address.
settings:
  - files: [/etc/apache2/mods-enabled/info.load]
    effect: debugging
    asked_by: server-info|mod_info
    reason: mod_info shows the server's whole configuration.
  - files: [/etc/apache2/mods-enabled/dumpio.load]
    effect: debugging
    asked_by: dumpio
    reason: mod_dumpio logs all that clients send.
  - files: [/etc/apache2/**, /etc/httpd/**]
    line: '^\s*ProxyRequests\s+On'
    effect: unsafe
    asked_by: forward proxy
    reason: Apache works as a proxy to anywhere.
needs:
  - packages: [apache2]
    paths: [/var/lib/apache2/**, /etc/apache2/*-enabled/*]
    reason: a2enmod and its kin link what is enabled, and note who did.
