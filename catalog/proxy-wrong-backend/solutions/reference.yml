---
- run: cat /etc/nginx/sites-enabled/wiki /etc/default/wiki; ss -ltnp

- run: |
    set -e
    sed -i 's|proxy_pass .*|proxy_pass http://127.0.0.1:8103;\n        proxy_set_header Host $host;|' \
      /etc/nginx/sites-available/wiki
    nginx -t
    systemctl reload nginx
