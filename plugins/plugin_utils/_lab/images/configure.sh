#!/bin/sh
# shellcheck disable=SC2164 # build.sh runs this with -e.
# Runs inside the new root, once its packages are installed.
echo "I: configuring the system"
cd /

echo 'LABEL=root / ext4 defaults,errors=remount-ro 0 0' >/etc/fstab
printf '127.0.0.1\tlocalhost\n127.0.1.1\tdebian\n::1\tlocalhost ip6-localhost ip6-loopback\n' >/etc/hosts
echo 'LANG=C.UTF-8' >/etc/default/locale
echo 'Acquire::Languages "none";' >/etc/apt/apt.conf.d/20languages

# Nodes get keys of their own, and RSA keys take too long to make.
rm -f /etc/ssh/ssh_host_rsa_key*

# build.sh has held this back, since the packages would have run it twice.
rm /usr/sbin/update-initramfs
dpkg-divert --quiet --local --rename --remove /usr/sbin/update-initramfs
update-initramfs -c -k "$(readlink /vmlinuz | sed 's/.*vmlinuz-//')" &
initramfs=$!
await_initramfs() {
    [ -z "$initramfs" ] || wait "$initramfs"
    initramfs=
}

if command -v systemctl >/dev/null; then
    systemctl enable systemd-networkd.service
    # A node has no screen, no logical volume to scrub, and no network worth waiting for.
    systemctl disable systemd-networkd-wait-online.service getty@tty1.service e2scrub_reap.service nftables.service
    systemctl mask systemd-networkd-wait-online.service getty-static.service
fi

for script in /tmp/input/script-*; do
    [ -e "$script" ] || continue
    await_initramfs
    sh -eu "$script"
done

# The stock initramfs runs udev, which takes seconds under emulation. This one holds only a shell and the drivers
# for the root disk and the control channel, numbered in the order of loading. The provider adds /init.
kernel=$(readlink /vmlinuz | sed 's/.*vmlinuz-//')
mkdir -p /tmp/initrd/bin /tmp/initrd/modules /tmp/initrd/usr/lib /tmp/initrd/dev /tmp/initrd/run /tmp/initrd/root
cd /tmp/initrd
ln -s usr/lib lib
cp -L /lib/klibc-*.so usr/lib/
for program in sh cat insmod ln mkdir mount run-init; do
    cp -L "/usr/lib/klibc/bin/$program" bin/
done
number=10
for module in $(modprobe -S "$kernel" -a --show-depends virtio_pci virtio_blk virtio_console virtio_net ext4 |
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
    xzcat -f "$module" >"modules/$number-$(basename "$module" .xz)"
    number=$((number + 1))
done
find . | cpio --quiet -o -H newc >/initrd.cpio

# An emulated guest needs 10 s to unpack its kernel at a reboot. QEMU starts an unpacked one, if that has a PVH entry.
mkdir /tmp/kernel
cd /tmp/kernel
field() { od -An -j "$1" -N "$2" -t "u$2" /vmlinuz; }
# The boot header gives the setup sectors, and the payload's offset and length. The payload ends with its unpacked size.
tail -c +$((($(field 497 1) + 1) * 512 + $(field 584 4) + 1)) /vmlinuz | head -c $(($(field 588 4) - 4)) >payload
packing=$(sed -nE 's/^CONFIG_KERNEL_(LZ4|XZ|ZSTD)=y/\L\1/p' "/boot/config-$kernel")
if [ -n "$packing" ] && grep -qx CONFIG_PVH=y "/boot/config-$kernel"; then
    if [ "$packing" != xz ]; then
        apt-get -qq -o APT::Sandbox::User=root download "$packing"
        dpkg-deb -x ./*.deb .
    fi
    PATH=/tmp/kernel/usr/bin:$PATH "$packing" -dc <payload >/vmlinux
fi
await_initramfs
