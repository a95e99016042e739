---
# Takes a backup first, and leaves it on the root disk.
- run: tar -C /srv -czf /root/data-backup.tar.gz data

- run: vgextend data /dev/vdc && lvextend --resizefs --extents +100%FREE data/files
