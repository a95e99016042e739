#!/bin/sh
# The initramfs's /init. It puts the control channel and the watcher under /run, so that the node's disk holds none of them.
set -e
PATH=/bin

mount -t devtmpfs devtmpfs /dev
for module in /modules/*; do
    insmod "$module"
done
mount -t ext4 /dev/vda /root

mount -t tmpfs -o nosuid,nodev,noexec,mode=755,size=20% tmpfs /root/run
units=/root/run/systemd/system
generators=/root/run/systemd/system-generators
mkdir -p $units/multi-user.target.wants $units/sysinit.target.wants $units/systemd-udev-trigger.service.d $generators
for name in aftermath-channel aftermath-watcher; do
    cat /$name.pl >/root/run/$name.pl
    cat /$name.service >$units/$name.service
done
ln -s ../aftermath-watcher.service $units/sysinit.target.wants/aftermath-watcher.service
ln -s ../aftermath-channel.service $units/multi-user.target.wants/aftermath-channel.service

# Under emulation each program that starts is felt, so skip those that have no work on this hardware.
# An empty file masks its namesake.
for name in bless-boot debug getty gpt-auto hibernate-resume integritysetup run ssh system-update tpm2 veritysetup; do
    : >$generators/systemd-$name-generator
done
for unit in dev-hugepages.mount dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount \
    modprobe@configfs.service modprobe@dm_mod.service modprobe@drm.service modprobe@efi_pstore.service \
    modprobe@fuse.service modprobe@loop.service systemd-binfmt.service systemd-network-generator.service; do
    : >$units/$unit
done
echo '[Service]
ExecStart=
ExecStart=-udevadm trigger --action=add --subsystem-match=block --subsystem-match=net' \
    >$units/systemd-udev-trigger.service.d/aftermath-devices.conf

# An emulator translates code anew for each address that it is loaded at, which triples the cost of starting a program.
steady=
case " $* " in *' emulated '*) [ ! -x /root/usr/bin/setarch ] || steady='/usr/bin/setarch --addr-no-randomize' ;; esac

mount -o move /dev /root/dev
# shellcheck disable=SC2086
exec run-init /root $steady /sbin/init
