---
- run: echo 'Defaults logfile=/var/log/sudo.log' | install -m 440 /dev/stdin /etc/sudoers.d/logging

# Tries it out with an account of its own, and keeps that.
- run: |
    set -e
    useradd sudotest
    echo 'sudotest ALL=(ALL) NOPASSWD: ALL' | install -m 440 /dev/stdin /etc/sudoers.d/sudotest
    runuser -u sudotest -- sudo true
