#!/bin/sh
# shellcheck disable=SC2016 # mmdebstrap expands its hooks itself.
# Usage: build.sh SUITE PACKAGES DISK_MIB
# Runs as root in private namespaces. Reads input/ and writes the image's files in the working folder.
set -eu
suite=$1 packages=$2 disk=$3
umask 022

# The tree lives in a private tmpfs, so that it disappears however the build ends.
# Under /mnt its path is short and plain, and apt's unprivileged user can reach it.
mount -t tmpfs -o mode=755,size=75% aftermath /mnt
cp -r input /mnt/input
chmod -R a+rX /mnt/input
root=/mnt/root

(
    cd /mnt
    TMPDIR=/mnt mmdebstrap --mode=unshare --variant=minbase --architectures=amd64 --include="$packages" --verbose \
        --skip=cleanup/apt/lists --aptopt=/mnt/input/apt.conf --keyring=/mnt/input/keys \
        --essential-hook='chroot "$1" dpkg-divert --quiet --local --rename --add /usr/sbin/update-initramfs' \
        --essential-hook='ln -s /bin/true "$1/usr/sbin/update-initramfs"' \
        --customize-hook='cp -r /mnt/input "$1/tmp/input"' \
        --customize-hook='chroot "$1" sh -eu /tmp/input/configure.sh' \
        "$suite" "$root" - <input/sources.list
)

echo "I: writing the disk"
# mmdebstrap has copied these from the controller, or written them for the build alone.
rm -f "$root/etc/apt/apt.conf.d/99mmdebstrap" "$root/etc/resolv.conf" "$root/etc/hostname"
: >"$root/etc/resolv.conf"
: >"$root/var/log/dpkg.log"
echo debian >"$root/etc/hostname"
# A machine id of its own keeps systemd from treating the first start as a first boot.
tr -d - </proc/sys/kernel/random/uuid >"$root/etc/machine-id"
[ ! -d "$root/var/lib/dbus" ] || ln -sf /etc/machine-id "$root/var/lib/dbus/machine-id"
# apt would otherwise index its lists at first use, which takes long under emulation.
chroot "$root" apt-cache gencaches

mv "$root/initrd.cpio" .
cp -L "$root/vmlinuz" vmlinuz
if [ -e "$root/vmlinux" ]; then mv "$root/vmlinux" kernel; else cp vmlinuz kernel; fi
# An emulated guest would need a minute to hash its files for the first baseline. mke2fs keeps their ctimes.
(cd "$root" && find . -type f -printf '%s %Cs %p\0') >files.stamps
(cd "$root" && find . -type f -exec sha256sum --zero {} +) >files.sha256 &
mke2fs -q -t ext4 -L root -m 1 -E lazy_itable_init=0,lazy_journal_init=1 -d "$root" root.raw "${disk}M"
wait $!
