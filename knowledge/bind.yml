---
name: bind
kinds:
  - kind: open_port
    names: ["*/53"]
    reason: A name server listens on every address unless told otherwise.
settings:
  - files: [/etc/bind/**, /etc/named.conf, /etc/named/**]
    line: 'allow-(?:transfer|update|recursion)\s*\{\s*any\s*;'
    effect: unsafe
    certain: false
    asked_by: anyone|anybody|any host
    reason: Any host may copy or change zones, or use the resolver.
  - files: [/etc/bind/**, /etc/named.conf, /etc/named/**]
    line: '^\s*querylog\s+(?:yes|true)'
    effect: debugging
    asked_by: \blog
    reason: BIND logs every query.
