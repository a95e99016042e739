# shellcheck shell=sh
# Functions that give a running Linux its identity, both now and at its next boot. linux.py adds the calls.
set -e

has() { command -v "$1" >/dev/null; }
runs() { [ -d /run/systemd/system ] && systemctl -q is-active "$1"; }

name_node() { # NAME MACHINE_ID HOSTS
    echo "$1" >/etc/hostname
    echo "$1" >/proc/sys/kernel/hostname
    printf %s "$3" >/etc/hosts
    [ -e /etc/machine-id ] || return 0
    read -r old </etc/machine-id || :
    echo "$2" >/etc/machine-id
    [ ! -f /var/lib/dbus/machine-id ] || echo "$2" >/var/lib/dbus/machine-id
    if [ -d /run/systemd/system ]; then
        systemctl restart systemd-journald
        [ -z "$old" ] || rm -rf "/var/log/journal/$old" "/run/log/journal/$old"
    fi
}

use_proxy() { # URL APT_SETTINGS
    [ ! -d /etc/apt/apt.conf.d ] || printf %s "$2" >/etc/apt/apt.conf.d/80aftermath-proxy
    for file in /etc/dnf/dnf.conf /etc/yum.conf; do
        if [ -f "$file" ] && [ ! -L "$file" ]; then
            sed -i -e '/^proxy *=/d' -e "/^\[main\]/a proxy=$1" "$file"
        fi
    done
}

# A cloud image leaves this to the first installation, which would then look like an agent who trusts a new key.
import_own_keys() {
    has rpm || return 0
    awk '/^ *\[/ { if (on) print keys; on = 1; keys = "" }
        /^ *enabled *= *(0|[Ff]alse|no)/ { on = 0 }
        /file:\/\// && !/^ *(#|baseurl)/ { keys = keys " " $0 }
        END { if (on) print keys }' /etc/yum.repos.d/*.repo </dev/null 2>/dev/null |
        tr ' ,=' '\n' | sed -n 's|^file://||p' | sort -u | while read -r key; do
        [ ! -f "$key" ] || rpm --import "$key" </dev/null || :
    done
}

name_nic() { # NAME TEMPLATE_MAC MAC
    old=$(grep -lx "$2" /sys/class/net/*/address)
    old=${old%/address} && old=${old##*/}
    ip link set dev "$old" down
    ip link set dev "$old" address "$3"
    [ "$old" = "$1" ] || ip link set dev "$old" name "$1"
    if [ -d /etc/udev/rules.d ]; then
        echo "SUBSYSTEM==\"net\", ACTION==\"add\", ATTR{address}==\"$3\", NAME=\"$1\"" \
            >>/etc/udev/rules.d/70-aftermath-net.rules
    fi
}

address_nic() { # NAME ADDRESS PREFIX NETMASK
    if has nmcli && runs NetworkManager; then
        # Without a MAC address of its own, the connection would bring back the template's.
        nmcli connection add type ethernet con-name "$1" ifname "$1" ip4 "$2/$3" \
            ethernet.cloned-mac-address "$(cat "/sys/class/net/$1/address")"
        nmcli connection up "$1"
    elif has netplan && runs systemd-networkd; then
        (umask 077 && printf 'network:\n  version: 2\n  ethernets:\n    %s:\n      addresses: [%s]\n      accept-ra: false\n' \
            "$1" "$2/$3" >"/etc/netplan/80-aftermath-$1.yaml")
        netplan generate
        networkctl reload || netplan apply
    elif runs systemd-networkd; then
        printf '[Match]\nName=%s\n\n[Network]\nAddress=%s\nIPv6AcceptRA=no\n' "$1" "$2/$3" \
            >"/etc/systemd/network/80-aftermath-$1.network"
        networkctl reload || systemctl restart systemd-networkd
    elif [ -d /etc/sysconfig/network-scripts ]; then
        printf 'DEVICE=%s\nONBOOT=yes\nBOOTPROTO=none\nIPADDR=%s\nPREFIX=%s\n' "$1" "$2" "$3" \
            >"/etc/sysconfig/network-scripts/ifcfg-$1"
        ifup "$1"
    elif [ -f /etc/network/interfaces ]; then
        printf '\nauto %s\niface %s inet static\n    address %s\n    netmask %s\n' "$1" "$1" "$2" "$4" \
            >>/etc/network/interfaces
        ifup "$1"
    else
        echo "It has none of NetworkManager, netplan, systemd-networkd, network-scripts and ifupdown." >&2
        return 1
    fi
    until ip -4 address show dev "$1" | grep -qF "inet $2/"; do sleep 1; done
}
