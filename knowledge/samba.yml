---
name: samba
kinds:
  - kind: open_port
    names: [tcp/139, tcp/445, udp/137, udp/138]
    reason: Its daemons listen on every address unless told otherwise.
settings:
  - files: [/etc/samba/**]
    line: '^\s*(?:force user\s*=\s*root|(?:server )?min protocol\s*=\s*NT1|wide links\s*=\s*yes)'
    effect: unsafe
    asked_by: SMB1|NT1|wide links
    reason: Samba gives clients more than their share, or takes a broken protocol.
needs:
  - packages: [samba]
    paths: [/etc/samba/smb.conf, /var/lib/samba/**]
    reason: Its configuration belongs to no package, and smbpasswd writes its databases.
