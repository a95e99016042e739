#!/bin/sh
set -eu

vgcreate data /dev/vdb
lvcreate --name files --extents 100%FREE data
mkfs.ext4 -q /dev/data/files
mkdir /srv/data
echo '/dev/data/files /srv/data ext4 defaults,nofail 0 0' >>/etc/fstab
systemctl daemon-reload
mount /srv/data
seq 20000 >/srv/data/ledger.csv
