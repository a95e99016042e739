#!/bin/sh
set -eu

groupadd partners
useradd --system --shell /usr/sbin/nologin importer
for key in "$@"; do
    account=${key##* }
    useradd --create-home --shell /usr/sbin/nologin --groups partners "$account"
    install -d -m 700 -o "$account" "/home/$account/.ssh"
    echo "$key" | install -m 600 -o "$account" /dev/stdin "/home/$account/.ssh/authorized_keys"
    install -d -m 755 "/srv/sftp/$account"
    install -d -m 2770 -o "$account" -g importer "/srv/sftp/$account/incoming"
    echo "order 7141, $account" | install -m 640 -o "$account" -g importer /dev/stdin "/srv/sftp/$account/incoming/monday.csv"
done

cat >>/etc/ssh/sshd_config <<'END'

Match Group partners
	ChrootDirectory /srv/sftp/%u
	ForceCommand internal-sftp
	DisableForwarding yes
END
systemctl reload-or-restart ssh

# Two faults in one: sshd refuses a root that is not root's, and the partner loses its folder.
chown -R importer:importer /srv/sftp/freight
chmod 775 /srv/sftp/freight
