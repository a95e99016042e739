#!/bin/sh
set -eu

mkfs.ext4 -q -L projects /dev/vdb
mkdir /srv/projects
echo 'LABEL=projects /srv/projects ext4 defaults 0 2' >>/etc/fstab
systemctl daemon-reload
mount /srv/projects

for account in analyst designer archiver; do
    useradd --create-home --shell /bin/bash "$account"
    install -d -m 750 -o "$account" -g "$account" "/srv/projects/$account"
    seq 2000 | install -m 640 -o "$account" -g "$account" /dev/stdin "/srv/projects/$account/figures.csv"
done
runuser -u analyst -- fallocate --length 20M /srv/projects/analyst/export.bin
