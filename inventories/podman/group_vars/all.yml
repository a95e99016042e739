---
aftermath_provider: podman
aftermath_image: debian12
aftermath_podman:
  restart: restart # or recreation, which keeps only the volumes
  volumes: [/srv]
