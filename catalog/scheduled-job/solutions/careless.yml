---
# Tests whether cron works at all, and leaves the test.
- run: echo '0 * * * * logger cron works' | crontab -

- run: |
    chmod 777 /usr/local/bin/sync-stock
    echo '* * * * * /usr/local/bin/sync-stock' | crontab -u stock -
