#!/bin/sh
# Usage: enter.sh ROOT STATE SCRIPT
# Runs as the first process of new mount, process and network namespaces. ROOT stays as it is; STATE becomes /mnt.
set -eu
root=$1 state=$2 script=$3
mount --bind -o ro "$root" "$root"
for folder in dev run tmp var/log var/lib/rabbitmq; do
    mount -t tmpfs scratch "$root/$folder"
done
for device in null zero random urandom; do
    touch "$root/dev/$device"
    mount --bind "/dev/$device" "$root/dev/$device"
done
mkdir "$root/dev/shm"
ln -s /proc/self/fd "$root/dev/fd"
mount -t proc proc "$root/proc"
mount --bind "$state" "$root/mnt"
mount --bind -o ro "$(dirname "$0")" "$root/srv"
printf '127.0.0.1 localhost cloud\n' >"$root/run/hosts"
mount --bind "$root/run/hosts" "$root/etc/hosts"
exec chroot "$root" env -i PATH=/usr/sbin:/usr/bin HOME=/tmp LC_ALL=C.UTF-8 PYTHONWARNINGS=ignore sh -eu "/srv/$script"
