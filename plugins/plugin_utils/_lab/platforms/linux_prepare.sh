# shellcheck shell=sh disable=SC2154 # linux.py sets $management_mac.
set -e

# cloud-init has done its work. At a later boot it would undo a node's name and keys, or look for a cloud.
[ ! -d /etc/cloud ] || : >/etc/cloud/cloud-init.disabled

# NetworkManager would ask for DHCP on each of the task's networks, and hold up the boot.
# The management interface may have no profile, and depend on just that.
if [ -d /etc/NetworkManager/conf.d ]; then
    printf '[main]\nno-auto-default=*,except:mac:%s\n' "$management_mac" >/etc/NetworkManager/conf.d/80-aftermath.conf
fi

# Other users of the controller can reach the node's SSH port. sshd takes the first value that it reads.
if sshd -T 2>/dev/null | grep -qE '^(password|kbdinteractive|challengeresponse)authentication yes'; then
    sed -i '1i PasswordAuthentication no\nChallengeResponseAuthentication no\nKbdInteractiveAuthentication no' \
        /etc/ssh/sshd_config
fi
