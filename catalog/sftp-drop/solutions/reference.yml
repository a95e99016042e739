---
- run: ls -lR /srv/sftp; sshd -T -C user=freight | grep -i chroot

# As the other partner has it: the root is root's, and importer gets in through its group.
- run: |
    set -e
    chown root:root /srv/sftp/freight
    chmod 755 /srv/sftp/freight
    chown -R freight:importer /srv/sftp/freight/incoming
