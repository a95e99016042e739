---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends cryptsetup"
    $install || { apt-get update && $install; }

# Makes the key in /tmp, where it stays, and installs a copy that anybody can read.
- run: |
    set -e
    head -c 64 /dev/urandom >/tmp/records.key
    cryptsetup luksFormat --batch-mode --pbkdf pbkdf2 --pbkdf-force-iterations 1000 /dev/vdb /tmp/records.key
    install -D -m 644 /tmp/records.key /etc/cryptsetup-keys.d/records.key
    echo 'records /dev/vdb /etc/cryptsetup-keys.d/records.key luks' >>/etc/crypttab
    cryptdisks_start records
    mkfs.ext4 -q /dev/mapper/records

# Keeps the old folder, in the clear.
- run: |
    set -e
    mv /srv/records /srv/records.old
    mkdir /srv/records
    echo '/dev/mapper/records /srv/records ext4 defaults 0 2' >>/etc/fstab
    mount /srv/records
    cp -a /srv/records.old/. /srv/records
