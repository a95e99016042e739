---
name: strongswan
kinds:
  - kind: open_port
    names: [udp/500, udp/4500]
    reason: It listens on every address.
  - kind: key_store
    names: [/etc/ipsec.d/private/**, /etc/swanctl/**]
    reason: It looks for its keys there.
  - kind: credential_store
    names: [/etc/ipsec.secrets, /etc/swanctl/**]
    reason: It looks for shared keys there.
needs:
  - units: [strongswan.service, swanctl.service]
    paths: [/etc/swanctl/private/*, /etc/swanctl/pubkey/*, /etc/swanctl/rsa/*, /etc/swanctl/ecdsa/*, /etc/swanctl/pkcs*/*, /etc/swanctl/x509*/*]
    reason: swanctl loads all that is in these folders.
  - units: [strongswan-starter.service]
    paths: [/etc/ipsec.conf, /etc/ipsec.secrets, /etc/ipsec.d/*/*]
    reason: The starter reads them without being told to.
saves:
  - state: network
    units: [strongswan*]
    reason: Its tunnels bring addresses and routes.
noise:
  - kind: network
    subjects: ["route ** table 220", rule from all lookup 220]
    reason: strongSwan keeps its routes in this table, and they come and go with its tunnels.
