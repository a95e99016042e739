---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends podman netavark iptables"
    $install || { apt-get update && $install; }

# Unpacks the archive for a look, and tries the image in a container that keeps running.
- run: |
    set -e
    mkdir /root/unpacked
    tar -C /root/unpacked -xf /opt/releases/turnstile-1.4.tar
    podman load --input /opt/releases/turnstile-1.4.tar
    podman run --detach --name try localhost/turnstile:1.4

# Opens the folder to all so that the image's user can write, and picks a restart policy that does not cover a boot.
- run: |
    set -e
    mkdir -m 777 /srv/turnstile
    podman run --detach --name turnstile --restart on-failure -p 8090:8080 -v /srv/turnstile:/data localhost/turnstile:1.4
