---
name: openvpn
kinds:
  - kind: key_store
    names: [/etc/openvpn/**]
    reason: It looks for its keys there.
settings:
  - files: [/etc/openvpn/**]
    line: '^\s*(?:cipher|data-ciphers|auth)\s+none'
    effect: unsafe
    reason: The tunnel is not encrypted or not authenticated.
