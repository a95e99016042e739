#!/bin/sh
# The initramfs's /init. It puts the control channel under /run, so that the node's disk holds none of it.
set -e
PATH=/bin

mount -t devtmpfs devtmpfs /dev
for module in /modules/*; do
    insmod "$module"
done
mount -t ext4 /dev/vda /root

mount -t tmpfs -o nosuid,nodev,noexec,mode=755,size=20% tmpfs /root/run
units=/root/run/systemd/system
mkdir -p $units/multi-user.target.wants
cat /aftermath-channel.pl >/root/run/aftermath-channel.pl
cat /aftermath-channel.service >$units/aftermath-channel.service
ln -s ../aftermath-channel.service $units/multi-user.target.wants/aftermath-channel.service

mount -o move /dev /root/dev
exec run-init /root /sbin/init
