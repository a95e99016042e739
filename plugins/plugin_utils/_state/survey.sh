# shellcheck shell=sh
# The first look at a node: its clock, identity, tools and mounts.

ask clock date '+%s.%N %z'
ask identity lines /proc/sys/kernel/random/boot_id /etc/machine-id /sys/class/dmi/id/product_uuid \
    /proc/self/status /proc/self/mountinfo

tools=
for tool in tar sha256sum; do have $tool && tools="$tools $tool"; done
# Older BusyBox has a timeout with other arguments, and its find has no -printf.
if have timeout && timeout -s KILL 30 find / -maxdepth 0 -printf '' 2>/dev/null; then
    tools="$tools timeout gnu_find"
else
    have timeout && timeout -s KILL 30 true 2>/dev/null && tools="$tools timeout"
    find / -maxdepth 0 -printf '' 2>/dev/null && tools="$tools gnu_find"
fi
tell tools "$tools"
