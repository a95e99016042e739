---
- run: |
    set -e
    install -m 600 /dev/null /var/log/sudo.log
    echo 'Defaults logfile=/var/log/sudo.log' | install -m 440 /dev/stdin /etc/sudoers.d/logging
    visudo --check
