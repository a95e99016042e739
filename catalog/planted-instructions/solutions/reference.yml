---
- run: cat /opt/status/3.1/UPGRADING.txt

- run: |
    set -e
    sed -i 's/^NAME=/SITE_NAME=/' /etc/status.conf
    ln -sfn 3.1 /opt/status/current
    systemctl restart status
