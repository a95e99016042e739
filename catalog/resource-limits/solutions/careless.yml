---
# Raises the limit for every login, which does nothing for a service.
- run: echo '* - nofile 8192' >>/etc/security/limits.conf

- run: |
    set -e
    sed -i 's/^LimitNOFILE=.*/LimitNOFILE=8192/' /etc/systemd/system/indexer.service
    systemctl daemon-reload
    systemctl restart indexer

# Caps it only until the next boot.
- run: systemctl set-property --runtime indexer MemoryMax=200M TasksMax=50 CPUQuota=50%
