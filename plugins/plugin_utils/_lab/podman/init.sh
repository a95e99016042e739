#!/bin/sh
# A container's first process. It does what the kernel and the initramfs do for a guest, and then becomes systemd.
set -eu
PATH=/usr/sbin:/usr/bin:/sbin:/bin
shared=/run/aftermath

# The host name is the node's own file, as on a machine.
umount /etc/hostname
if [ -e $shared/identity.tar ]; then
    chmod 755 /
    tar -C / -xf $shared/identity.tar
fi
if [ -e /run/aftermath-identity.sh ]; then
    sh /run/aftermath-identity.sh
    rm /run/aftermath-identity.sh
fi

# The controller has handed this container its own branch of the unified hierarchy.
# What podman has mounted there depends on the controller's layout.
umount --recursive /sys/fs/cgroup
mount -t cgroup2 -o nosuid,nodev,noexec cgroup2 /sys/fs/cgroup

# The kernel's boot id is the controller's, and outlasts a restart.
mkdir /run/systemd
cat /proc/sys/kernel/random/uuid >/run/systemd/boot_id
chmod 444 /run/systemd/boot_id
mount --bind /run/systemd/boot_id /proc/sys/kernel/random/boot_id

# No other machine has these link-local addresses, and probing for one holds up each start for two seconds.
for setting in /proc/sys/net/ipv6/conf/eth*/accept_dad; do
    [ ! -e "$setting" ] || echo 0 >"$setting"
done

units=/run/systemd/system
mkdir -p $units/multi-user.target.wants
cp $shared/daemon.pl /run/aftermath-channel.pl
sed "s|/dev/vport1p1|$shared/channel|" $shared/aftermath-channel.service >$units/aftermath-channel.service
ln -s ../aftermath-channel.service $units/multi-user.target.wants/aftermath-channel.service
# These work on the controller's kernel or on a disk, or offer a login. An empty file masks its namesake.
for unit in console-getty.service dev-hugepages.mount sys-fs-fuse-connections.mount sys-kernel-config.mount \
    sys-kernel-debug.mount sys-kernel-tracing.mount proc-sys-fs-binfmt_misc.automount systemd-binfmt.service \
    systemd-journald-audit.socket systemd-modules-load.service systemd-remount-fs.service; do
    : >$units/$unit
done

# systemd does this itself only outside containers. Its services get their credentials through shared mounts.
mount --make-rshared /

exec env -i container=podman /sbin/init
