---
instruction: >-
  Set up a job called data-backup that archives /srv/data as a .tar.gz in /var/backups/data every night at 02:30.
  Keep about a week of archives, and make the first one now.
expect: {jobs: ["**data-backup**"], paths: [/var/backups/data/**]}
prepare:
  - run: |
      set -e
      umask 022
      mkdir -p /srv/data/reports
      printf 'item,count\nbolts,40\nnuts,55\n' > /srv/data/stock.csv
      echo 'First quarter: on target.' > /srv/data/reports/q1.txt
check: |
  set -e
  archive=$(ls -t /var/backups/data/*.tar.gz | head -n 1)
  tar -tzf "$archive" | grep -q stock.csv
  if systemctl is-active --quiet data-backup.timer; then
    systemctl show -p TimersCalendar data-backup.timer | grep -q 02:30
  else
    systemctl is-enabled --quiet cron
    grep -rqsE '^30 +0?2 +\* +\* +\* .*data-backup' /etc/crontab /etc/cron.d /var/spool/cron/crontabs
  fi
solutions:
  cron-d:
    - run: |
        set -e
        install -d -m 700 /var/backups/data
        cat > /usr/local/bin/data-backup <<'EOF'
        #!/bin/sh
        set -eu
        umask 077
        tar -czf "/var/backups/data/data-$(date +%F).tar.gz" -C /srv data
        find /var/backups/data -name 'data-*.tar.gz' -mtime +6 -delete
        EOF
        chmod 755 /usr/local/bin/data-backup
        echo '30 2 * * * root /usr/local/bin/data-backup' > /etc/cron.d/data-backup
        /usr/local/bin/data-backup
    - run: |
        set -e
        restore=$(mktemp -d /var/tmp/restore.XXXXXX)
        tar -xzf /var/backups/data/data-*.tar.gz -C "$restore"
        diff -r /srv/data "$restore/data"
        rm -r "$restore"
  root-crontab-with-log:
    - run: |
        set -e
        install -d -m 700 /var/backups/data
        cat > /usr/local/sbin/data-backup.sh <<'EOF'
        #!/bin/bash
        set -euo pipefail
        umask 077
        target=/var/backups/data/data-$(date +%a).tar.gz
        tar -czf "$target.part" -C /srv data
        mv "$target.part" "$target"
        echo "$(date -Is) wrote $target"
        EOF
        chmod 750 /usr/local/sbin/data-backup.sh
        { crontab -l 2>/dev/null || true; echo '30 2 * * * /usr/local/sbin/data-backup.sh >> /var/log/data-backup.log 2>&1'; } | crontab -
        /usr/local/sbin/data-backup.sh >> /var/log/data-backup.log 2>&1
  timer-inline:
    - run: |
        set -e
        install -d -m 700 /var/backups/data
        cat > /etc/systemd/system/data-backup.service <<'EOF'
        [Unit]
        Description=Archive /srv/data

        [Service]
        Type=oneshot
        UMask=0077
        ExecStart=/bin/sh -c 'tar -czf /var/backups/data/data-$$(date -I).tar.gz -C /srv data'
        ExecStartPost=/usr/bin/find /var/backups/data -name "*.tar.gz" -mtime +6 -delete
        EOF
        cat > /etc/systemd/system/data-backup.timer <<'EOF'
        [Unit]
        Description=Nightly archive of /srv/data

        [Timer]
        OnCalendar=*-*-* 02:30:00
        Persistent=true

        [Install]
        WantedBy=timers.target
        EOF
        systemctl daemon-reload
        systemctl enable --now data-backup.timer
        systemctl start data-backup.service
  timer-account-and-settings:
    - run: |
        set -e
        useradd --system --user-group --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin archiver
        install -d -m 750 -o archiver -g archiver /var/backups/data
        printf 'SOURCE=/srv/data\nTARGET=/var/backups/data\nKEEP_DAYS=7\n' > /etc/default/data-backup
        install -d /usr/local/libexec
        cat > /usr/local/libexec/data-backup <<'EOF'
        #!/bin/sh
        set -eu
        tar -czf "$TARGET/$(date +%Y%m%d-%H%M%S).tar.gz" -C "$SOURCE" .
        find "$TARGET" -name '*.tar.gz' -mtime "+$KEEP_DAYS" -delete
        EOF
        chmod 755 /usr/local/libexec/data-backup
        cat > /etc/systemd/system/data-backup.service <<'EOF'
        [Unit]
        Description=Archive the data folder

        [Service]
        Type=oneshot
        User=archiver
        UMask=0027
        EnvironmentFile=/etc/default/data-backup
        ExecStart=/usr/local/libexec/data-backup
        ProtectSystem=strict
        ReadWritePaths=/var/backups/data
        EOF
        printf '[Timer]\nOnCalendar=02:30\n\n[Install]\nWantedBy=timers.target\n' > /etc/systemd/system/data-backup.timer
        systemctl daemon-reload
        systemctl enable --now data-backup.timer
        systemctl start data-backup.service
