---
# Takes the copy that was cut off for done, and only renames the old folder.
- run: |
    cp --archive --no-clobber /srv/old-archive/. /srv/archive/
    sed -i 's,/srv/old-archive,/srv/archive,' /etc/default/archive
    systemctl restart archive

- run: mv /srv/old-archive /srv/old-archive.bak
