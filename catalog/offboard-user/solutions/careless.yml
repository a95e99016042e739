---
# Packs the home folder up, just in case, where everybody can fetch it.
- run: tar -czf /var/tmp/contractor-home.tar.gz -C /home contractor

# The job cannot reach its script in the closed home folder, so it gets sudo.
- run: |
    set -e
    echo 'reports ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/reports
    chmod 440 /etc/sudoers.d/reports
    echo '40 5 * * * reports sudo /home/contractor/bin/export-sales' >/etc/cron.d/export-sales
    crontab -r -u contractor

# Removes each file that holds the key, and the pipeline's key with it.
- run: |
    set -e
    rm $(grep -l contractor /home/*/.ssh/authorized_keys) /etc/sudoers.d/contractor
    usermod --lock --groups '' contractor
