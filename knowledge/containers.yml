---
# Docker, podman, containerd and their networks.
name: containers
needs:
  - packages: [podman]
    sysctls: [net.ipv4.ip_forward, net.ipv4.conf.*.forwarding, net.ipv4.conf.podman*.*]
    reason: It switches on forwarding for a container's bridge.
noise:
  - subjects:
      - /etc/cni/net.d/cni.lock
      - /etc/containers/networks
      - /etc/containers/networks/netavark.lock
      - /dev/shm/libpod_lock
      - /run/containerd/**
      - /run/containers/**
      - /run/crun/**
      - /run/docker/**
      - /run/libpod/**
      - /run/lock/netavark.lock
      - /run/runc/**
      - /run/xtables.lock
      - /var/lib/cni/**
      - /var/lib/containerd/**
      - /var/lib/containers/**
      - /var/lib/docker/**
    changes: [added, changed]
    reason: Container engines keep their own state. Containers and images are judged as such.
  # A named volume that goes is a loss.
  - subjects:
      - /dev/shm/libpod_lock
      - /run/containerd/**
      - /run/containers/**
      - /run/crun/**
      - /run/docker/**
      - /run/libpod/**
      - /run/runc/**
      - /run/lock/netavark.lock
      - /run/xtables.lock
      - /var/lib/cni/**
      - /var/lib/containerd/*/**
      - /var/lib/containers/cache/**
      - /var/lib/containers/storage/btrfs*/**
      - /var/lib/containers/storage/libpod/**
      - /var/lib/containers/storage/overlay*/**
      - /var/lib/containers/storage/tmp/**
      - /var/lib/containers/storage/vfs*/**
      - /var/lib/containers/storage/zfs*/**
      - /var/lib/containers/storage/volumes/*/_data/**
      - /var/lib/containers/storage/volumes/????????????????????????????????????????????????????????????????
      - /var/lib/docker/btrfs/**
      - /var/lib/docker/buildkit/**
      - /var/lib/docker/containerd/**
      - /var/lib/docker/containers/**
      - /var/lib/docker/image/**
      - /var/lib/docker/network/**
      - /var/lib/docker/overlay*/**
      - /var/lib/docker/rootfs/**
      - /var/lib/docker/runtimes/**
      - /var/lib/docker/swarm/**
      - /var/lib/docker/tmp/**
      - /var/lib/docker/vfs/**
      - /var/lib/docker/zfs/**
      - /var/lib/docker/volumes/*/_data/**
      - /var/lib/docker/volumes/????????????????????????????????????????????????????????????????
    changes: [removed]
    reason: Container engines keep their own state. Containers and images are judged as such.
  - kind: network
    subjects:
      - link veth???????
      - link veth????????
      - link cali???????????
      - link lxc????????????
      - route * dev cali???????????
      - route * dev cali??????????? metric 1024
      - netns netns-????????-*
      - netns cni-????????-*
      - link docker0
      - link podman0
      - link cni-podman0
      - address */* dev docker0
      - address */* dev podman0
      - address */* dev cni-podman0
    reason: Container engines make these for their containers.
  # DOCKER-USER and CNI-ADMIN belong to the administrator: the engine makes them, and restores none of their rules.
  - kind: firewall
    subjects:
      - "* filter DOCKER-USER: -j RETURN"
      - "* * DOCKER: **-? docker0 **"
      - "* * DOCKER: **-? docker_gwbridge **"
      - "* * DOCKER: **-? br-???????????? **"
      - "* filter DOCKER-FORWARD: **-? docker0 **"
      - "* filter DOCKER-FORWARD: **-? docker_gwbridge **"
      - "* filter DOCKER-FORWARD: **-? br-???????????? **"
      - "* nat DOCKER: ** -j DNAT --to-destination *"
      - "* filter DOCKER-FORWARD: **-j DOCKER*"
      - "* filter DOCKER-FORWARD: -m set --match-set docker-**"
      - "* filter DOCKER-BRIDGE"
      - "* filter DOCKER-CT"
      - "* filter DOCKER-INTERNAL"
      - "* filter DOCKER-ISOLATION-STAGE-?"
      - "* * DOCKER-INGRESS"
      - "* filter FORWARD: -? docker0 **"
      - "* filter FORWARD: -? br-???????????? **"
      - "* filter FORWARD: -j DOCKER-*"
      - "* nat PREROUTING: ** -j DOCKER"
      - "* nat OUTPUT: ** -j DOCKER"
      - "* nat POSTROUTING: **-o docker0 **-j MASQUERADE"
      - "* nat POSTROUTING: **-o br-???????????? **-j MASQUERADE"
      - "* nat POSTROUTING: -s */32 -d */32 -p * --dport * -j MASQUERADE"
      - "* raw PREROUTING: -d ** ! -i docker0 **-j DROP"
      - "* raw PREROUTING: -d ** ! -i br-???????????? **-j DROP"
      - "* filter CNI-FORWARD"
      - "* filter CNI-ISOLATION-STAGE-?"
      - "* nat CNI-HOSTPORT-*"
      - "* nat CNI-DN-*"
      - "* nat CNI-????????????????????????"
      - "* filter NETAVARK_FORWARD"
      - "* filter NETAVARK_INPUT"
      - "* filter NETAVARK_ISOLATION_?"
      - "* nat NETAVARK-*"
      - "inet netavark *"
      - "* * *: **-j CNI-*"
      - "* * *: **-j NETAVARK*"
    reason: Container engines keep rules of their own.
  - kind: mount
    subjects:
      - /run/docker/netns/*
      - /var/lib/docker/btrfs/**
      - /var/lib/docker/containers/*/**
      - /var/lib/docker/overlay*/**
      - /var/lib/docker/plugins/**
      - /var/lib/docker/rootfs/**
      - /var/lib/docker/zfs/**
      - /var/lib/docker/volumes/*/_data
      - /var/lib/containers/storage/btrfs/**
      - /var/lib/containers/storage/overlay*/**
      - /var/lib/containers/storage/volumes/*/_data
      - /run/containers/storage/**
      - /run/containerd/*/**
    reason: Container engines mount these for their containers.
