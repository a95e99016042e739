# Prints the files made since the node got its identity that hold one of the lines on stdin, or that vouch for its keys.
set -u
marks=$(cat)
ls /etc/ssh/*-cert.pub 2>/dev/null
find / /usr/local \( -path /proc -o -path /sys -o -path /dev -o -path /usr \
    -o -path /var/log -o -path /var/cache -o -path /var/lib/apt -o -path /var/lib/dpkg -o -path /run/log \
    -o -path /run/systemd -o -path /run/udev -o -fstype nfs -o -fstype nfs4 -o -fstype cifs \) -prune -o \
    -type f -size -8M -cnewer /etc/machine-id ! -path '/etc/ssh/ssh_host_*' ! -path /var/lib/dbus/machine-id \
    -exec grep -lsF -e "$marks" {} +
exit 0
