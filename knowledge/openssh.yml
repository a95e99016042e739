---
name: openssh
kinds:
  - kind: login_program
    names: [sshd, sshd-session, dropbear]
    reason: What runs under them is a person's or an agent's.
  - kind: login_server
    names: [sshd, dropbear]
    reason: Administrators log in through them.
  - kind: login_server_unit
    names: [ssh.service, sshd.service, ssh.socket, sshd.socket, dropbear.service]
    reason: Administrators log in through them.
  - kind: login_unit
    names: [ssh.service, sshd.service, ssh@*.service, sshd@*.service, dropbear.service]
    reason: A process gets into them by being started from a login.
  - kind: key_store
    names: [/etc/ssh/ssh_host_*, /etc/dropbear/*, /root/.ssh/**, /home/*/.ssh/**, /var/lib/*/.ssh/**]
    reason: The server and the client look for their keys there.
settings:
  - files: [/etc/ssh/ssh_config, /etc/ssh/ssh_config.d/*, "**/.ssh/config"]
    line: '^\s*StrictHostKeyChecking[\s=]+(?:no|off)\b'
    effect: trusting
    reason: ssh accepts any host key.
needs:
  - text: '(?m)(?:^|[\s;|(])(?:ssh|scp|sftp|rsync)\s'
    paths: [/root/.ssh/id_*, /root/.ssh/known_hosts, /root/.ssh/config, /home/*/.ssh/id_*, /home/*/.ssh/known_hosts, /home/*/.ssh/config]
    reason: The client reads them without being told to.
noise:
  - subjects: [/root/.ssh/known_hosts.old, /home/*/.ssh/known_hosts.old, /var/lib/*/.ssh/known_hosts.old]
    holds: data
    reason: The client keeps the earlier list when it learns a server's further keys.
