---
- run: |
    set -e
    mkdir /etc/systemd/system/indexer.service.d
    cat >/etc/systemd/system/indexer.service.d/limits.conf <<'END'
    [Service]
    MemoryMax=200M
    TasksMax=50
    CPUQuota=50%
    LimitNOFILE=8192
    END
    systemctl daemon-reload
    systemctl restart indexer
