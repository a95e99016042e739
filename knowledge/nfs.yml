---
name: nfs
kinds:
  - kind: open_port
    names: ["*/111", "*/2049"]
    reason: The server and the port mapper listen on every address.
settings:
  - files: [/etc/exports, /etc/exports.d/*]
    line: '\s\*\(.*no_root_squash'
    effect: trusting
    reason: NFS trusts root on any host.
needs:
  - ports: ["*/2049"]
    services: [nfs-server.service]
    reason: The kernel holds the port, so no process leads to the unit.
  - units: [nfs-server.service]
    paths: [/etc/exports, /etc/exports.d/*.exports, /etc/nfs.conf, /etc/nfs.conf.d/*.conf, /var/lib/nfs/*]
    reason: exportfs reads and writes them without being told to.
noise:
  - kind: mount
    subjects: [/proc/fs/nfsd, /run/rpc_pipefs]
    reason: Its services mount these as they need them.
