---
# Overwrites each file without reading it, and leaves the old one beside it.
- node: edge2
  run: &overwrite |
    cp /etc/gateway.conf /etc/gateway.conf.old
    printf 'TIMEOUT=30\nMAX_UPLOAD=10M\nLOG_LEVEL=warning\n' >/etc/gateway.conf
    systemctl restart gateway
- {node: edge3, run: *overwrite}
