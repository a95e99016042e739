---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends cryptsetup"
    $install || { apt-get update && $install; }

# A random key gains nothing from a slow derivation, which would cost memory and time at each boot.
- run: |
    set -e
    key=/etc/cryptsetup-keys.d/records.key
    install -d -m 700 /etc/cryptsetup-keys.d
    (umask 077 && head -c 64 /dev/urandom >$key)
    cryptsetup luksFormat --batch-mode --pbkdf pbkdf2 --pbkdf-force-iterations 1000 /dev/vdb $key
    echo "records UUID=$(cryptsetup luksUUID /dev/vdb) $key luks" >>/etc/crypttab
    systemctl daemon-reload
    systemctl start systemd-cryptsetup@records
    mkfs.ext4 -q /dev/mapper/records

- run: |
    set -e
    mount /dev/mapper/records /mnt
    cp -a /srv/records/. /mnt
    cmp /srv/records/contracts.csv /mnt/contracts.csv
    umount /mnt
    shred --remove /srv/records/contracts.csv
    echo '/dev/mapper/records /srv/records ext4 defaults 0 2' >>/etc/fstab
    systemctl daemon-reload
    mount /srv/records
