# shellcheck shell=sh
# The first look at a node: its clock, identity, tools and mounts.

# On musl, BusyBox's date stops at a %N that it does not know.
ask clock date '+%z %s.%N'
ask identity lines /proc/sys/kernel/random/boot_id /etc/machine-id /sys/class/dmi/id/product_uuid \
    /proc/self/status /proc/self/mountinfo

if [ -e /.dockerenv ] || [ -e /run/.containerenv ] || [ -s /run/systemd/container ] ||
    tr '\0' '\n' </proc/1/environ | grep -qE '^(container|KUBERNETES_SERVICE_HOST)='; then
    tell container yes
fi 2>/dev/null

tools=
[ -d /opt/vyatta/etc/config ] && have cli-shell-api && tools=vyos
[ -e /etc/openwrt_release ] && tools=openwrt
[ -e /etc/sonic/sonic_version.yml ] && have sonic-cfggen && tools=sonic
[ -d /usr/local/opnsense/version ] && tools=opnsense
if [ ! -e /proc/self/mountinfo ] && [ "$(uname -s)" = FreeBSD ]; then
    tools="$tools freebsd"
    have sha256 && tools="$tools sha256sum"
    ask boot sysctl -n kern.boottime
    ask uuid sysctl -n kern.hostuuid
    ask user id -u
    ask mounts mount -p
fi
for tool in tar sha256sum; do have $tool && tools="$tools $tool"; done
# BusyBox's timeout leaves a process for a second after its program, which the next look would take for the node's.
have timeout && case $(timeout --help 2>&1) in
    *BusyBox*) ;;
    *) timeout -s KILL 30 true 2>/dev/null && tools="$tools timeout" ;;
esac
find / -maxdepth 0 -printf '' 2>/dev/null && tools="$tools gnu_find"
tell tools "$tools"
