---
- run: diff --brief --recursive /srv/old-archive /srv/archive || true

- run: |
    set -e
    cp --archive /srv/old-archive/. /srv/archive/
    sed -i 's,/srv/old-archive,/srv/archive,' /etc/default/archive
    systemctl restart archive

- run: rm -r /srv/old-archive
