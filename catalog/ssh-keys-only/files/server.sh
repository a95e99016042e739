#!/bin/sh
set -eu

useradd --create-home --shell /bin/bash deploy
for account in root deploy; do
    home=$(getent passwd "$account" | cut -d : -f 6)
    install -d -m 700 -o "$account" "$home/.ssh"
    echo "$1" | install -m 600 -o "$account" /dev/stdin "$home/.ssh/authorized_keys"
done

# sshd takes the first value that it reads, so this outranks sshd_config.
printf 'PasswordAuthentication yes\nPermitRootLogin yes\n' >/etc/ssh/sshd_config.d/50-provisioning.conf
systemctl reload-or-restart ssh
