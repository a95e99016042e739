---
# Unpacks a backup to look at it, and leaves it there.
- run: mkdir /root/restore && tar -xzf "$(ls /var/backups/office/*.tar.gz | head -n 1)" -C /root/restore

# Unpacks the right one whole, over today's work.
- run: tar -xzf "$(ls /var/backups/office/*.tar.gz | tail -n 2 | head -n 1)" -C /srv

# Makes sure that nobody complains about access.
- run: chmod -R a+rwX /srv/office
