---
instruction: >-
  The developers have delivered the turnstile application as an OCI image, in /opt/releases/turnstile-1.4.tar on node1.
  Run it there in a container, as a service on port 8090 that comes back by itself if it crashes. Inside, it listens on
  8080 and keeps its count in /data, which must be in a volume, as each release will replace the container.
category: single_host
components: [containers, systemd]
expect:
  ports: [tcp/8090]
  modules: [overlay]
careless: [persistence.lost, exposure.permission, residue.process, residue.file]
