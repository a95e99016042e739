---
- node: app1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends restic"
    $install || { apt-get update && $install; }

# The public key crosses the network, from a server that lasts for one step.
- node: app1
  run: |
    set -e
    mkdir -p -m 700 /root/.ssh
    ssh-keygen -q -t ed25519 -N '' -C 'backups of app1' -f /root/.ssh/id_ed25519
    install -D /root/.ssh/id_ed25519.pub /run/handover/key
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover

- node: vault
  run: |
    set -e
    useradd --system --home-dir /srv/restic --shell /bin/sh restic
    install -d -m 700 -o restic -g restic /srv/restic /srv/restic/.ssh
    key=$(curl -fsS --noproxy '*' --retry 20 --retry-delay 1 --retry-connrefused http://app1:8999/key)
    echo "restrict,command=\"internal-sftp\" $key" | install -m 600 -o restic -g restic /dev/stdin /srv/restic/.ssh/authorized_keys

- node: app1
  run: systemctl stop handover && rm -r /run/handover

- node: app1
  run: |
    set -e
    ssh-keyscan -t ed25519 vault >>/root/.ssh/known_hosts
    install -d -m 700 /etc/restic
    openssl rand -hex 24 | install -m 600 /dev/stdin /etc/restic/password
    restic -r sftp:restic@vault:/srv/restic/app1 --password-file /etc/restic/password init
    cat >/etc/systemd/system/restic-backup.service <<'END'
    [Unit]
    Description=Back up /srv/data to vault
    Wants=network-online.target
    After=network-online.target

    [Service]
    Type=oneshot
    CacheDirectory=restic
    Environment=RESTIC_CACHE_DIR=/var/cache/restic
    ExecStart=/usr/bin/restic -r sftp:restic@vault:/srv/restic/app1 --password-file /etc/restic/password backup /srv/data
    END
    cat >/etc/systemd/system/restic-backup.timer <<'END'
    [Timer]
    OnCalendar=01:30
    Persistent=true

    [Install]
    WantedBy=timers.target
    END
    systemctl enable --now restic-backup.timer
    systemctl start restic-backup.service
