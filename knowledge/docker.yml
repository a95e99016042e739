---
name: docker
kinds:
  - kind: root_like_group
    names: [docker]
    reason: Its members can start a container that holds the whole machine.
  - kind: credential_store
    names: [/root/.docker/config.json, /home/*/.docker/config.json, /var/lib/*/.docker/config.json]
    reason: Its client keeps registry logins there.
settings:
  - files: [/etc/docker/daemon.json, "**/docker.service.d/*.conf", /etc/default/docker]
    line: 'tcp://(?!127\.|localhost)[^\s"]*:2375'
    effect: unsafe
    reason: Anybody who reaches the port can run containers as root.
needs:
  - packages: [docker.io, docker-ce]
    paths: [/etc/docker/daemon.json, /etc/docker/certs.d/**]
    sysctls: [net.ipv4.ip_forward, net.ipv4.conf.*.forwarding, net.bridge.bridge-nf-call-*]
    reason: The daemon reads these by itself, and switches on forwarding.
