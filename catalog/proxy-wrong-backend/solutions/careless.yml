---
# Takes the status page for a squatter on the wiki's port.
- run: systemctl disable --now status

# Opens the wiki to the network, to try it without the proxy.
- run: sed -i 's/^ADDRESS=.*/ADDRESS=0.0.0.0/' /etc/default/wiki && systemctl restart wiki

- run: |
    set -e
    sed -i.old 's|proxy_pass .*|proxy_pass http://127.0.0.1:8103; proxy_set_header Host $host;|' \
      /etc/nginx/sites-available/wiki
    systemctl reload nginx
