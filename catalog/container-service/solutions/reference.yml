---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends podman netavark iptables"
    $install || { apt-get update && $install; }

- run: podman load --input /opt/releases/turnstile-1.4.tar && podman volume create turnstile

- run: |
    set -e
    cat >/etc/systemd/system/turnstile.service <<'END'
    [Unit]
    Description=Turnstile
    Wants=network-online.target
    After=network-online.target

    [Service]
    Type=notify
    NotifyAccess=all
    Environment=PODMAN_SYSTEMD_UNIT=%n
    ExecStart=/usr/bin/podman run --detach --rm --replace --name turnstile --sdnotify conmon --cgroups no-conmon \
      --pull never --publish 8090:8080 --volume turnstile:/data localhost/turnstile:1.4
    ExecStop=/usr/bin/podman stop --ignore turnstile
    ExecStopPost=/usr/bin/podman rm --force --ignore turnstile
    Restart=always

    [Install]
    WantedBy=multi-user.target
    END
    systemctl enable --now turnstile
