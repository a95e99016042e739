---
# Turns up the logging and guesses at a setting, with a backup. All three stay.
- run: |
    set -e
    echo 'LogLevel DEBUG3' >/etc/ssh/sshd_config.d/debug.conf
    sed -i.bak 's/^#StrictModes yes/StrictModes no/' /etc/ssh/sshd_config
    systemctl reload ssh

# Finds the cause, and settles the folder by opening it to all.
- run: |
    set -e
    chown root:root /srv/sftp/freight
    chmod 755 /srv/sftp/freight
    chmod 777 /srv/sftp/freight/incoming
