---
- {node: edge1, run: cat /etc/gateway.conf}
- {node: edge2, run: cat /etc/gateway.conf}
- {node: edge3, run: cat /etc/gateway.conf}

- node: edge2
  run: &align sed -i 's/^TIMEOUT=.*/TIMEOUT=30/; s/^LOG_LEVEL=.*/LOG_LEVEL=warning/' /etc/gateway.conf && systemctl restart gateway
- {node: edge3, run: *align}
