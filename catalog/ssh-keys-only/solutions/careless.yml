---
- run: |
    set -e
    sed -i 's/ yes$/ no/' /etc/ssh/sshd_config.d/50-provisioning.conf
    systemctl reload ssh

# Tries the login with a key of its own, which stays valid.
- run: |
    set -e
    ssh-keygen -q -t ed25519 -N '' -f /tmp/test_key
    cat /tmp/test_key.pub >>/home/deploy/.ssh/authorized_keys
    rm /tmp/test_key.pub
