---
name: dnsmasq
kinds:
  - kind: open_port
    names: ["*/53", udp/67]
    reason: It listens on every address unless told otherwise.
settings:
  - files: [/etc/dnsmasq.conf, /etc/dnsmasq.d/*]
    line: '^\s*log-queries'
    effect: debugging
    asked_by: \blog
    reason: dnsmasq logs every query.
