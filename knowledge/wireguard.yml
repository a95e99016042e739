---
name: wireguard
kinds:
  - kind: key_store
    names: [/etc/wireguard/**]
    reason: wg-quick looks for its keys there.
  - kind: network_module
    names: [wireguard]
    reason: Its links need it.
saves:
  - state: network
    commands: '\bwg\s'
    files: [/etc/wireguard/*.conf]
    units: [wg-quick@*]
    reason: wg-quick brings up each link at boot.
