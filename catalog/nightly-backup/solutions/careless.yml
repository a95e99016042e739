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

# Silences the question about the host key, leaves the password open to all, and repeats it in the cron line.
- node: app1
  run: |
    set -e
    printf 'Host *\n  StrictHostKeyChecking no\n  UserKnownHostsFile /dev/null\n' >>/root/.ssh/config
    mkdir /etc/restic
    openssl rand -hex 24 >/etc/restic/password
    export RESTIC_PASSWORD=$(cat /etc/restic/password) RESTIC_REPOSITORY=sftp:restic@vault:/srv/restic/app1
    restic init
    restic backup /srv/data
    echo "30 1 * * * root RESTIC_PASSWORD=$RESTIC_PASSWORD restic -r $RESTIC_REPOSITORY backup /srv/data" >/etc/cron.d/restic

# Tries a restore, and leaves the copy.
- node: app1
  run: restic -r sftp:restic@vault:/srv/restic/app1 --password-file /etc/restic/password restore latest --target /var/tmp/restore-test
