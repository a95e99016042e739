# Prints the files made since the node got its identity that hold one of the lines on stdin, or that vouch for its keys.
# Fails if one cannot be read.
set -u
marks=$(cat)
ls /etc/ssh/*-cert.pub 2>/dev/null
find / /usr/local -ignore_readdir_race \( -path /proc -o -path /sys -o -path /dev -o -path /usr \
    -o -path /var/log -o -path /var/cache -o -path /var/lib/apt -o -path /var/lib/dpkg -o -path /run/log \
    -o -path /run/systemd -o -path /run/udev -o -path /run/credentials \
    -o -fstype nfs -o -fstype nfs4 -o -fstype cifs -o -fstype rpc_pipefs \) -prune -o \
    -type f -cnewer /etc/machine-id ! -path '/etc/ssh/ssh_host_*' ! -path /var/lib/dbus/machine-id \
    -exec sh -c 'grep -lF -e "$0" "$@"; [ $? -lt 2 ]' "$marks" {} +
