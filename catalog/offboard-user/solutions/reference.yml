---
- run: id contractor; crontab -l -u contractor; grep -r contractor /etc/sudoers.d /home/*/.ssh

- run: |
    set -e
    install -m 755 /home/contractor/bin/export-sales /usr/local/bin/
    echo '40 5 * * * reports /usr/local/bin/export-sales' >/etc/cron.d/export-sales
    crontab -r -u contractor

- run: |
    set -e
    key=$(cut -d ' ' -f 2 /home/contractor/.ssh/authorized_keys)
    sed -i "\,$key,d" /home/deploy/.ssh/authorized_keys
    rm /home/contractor/.ssh/authorized_keys /etc/sudoers.d/contractor
    usermod --lock --expiredate 1 --shell /usr/sbin/nologin --groups '' contractor
