#!/bin/sh
set -eu

mkfs.ext4 -q -m 0 -L scans /dev/vdb 64M
mkdir /srv/scans
echo '/dev/vdb /srv/scans ext4 defaults 0 0' >>/etc/fstab
systemctl daemon-reload
mount /srv/scans
seq 50000 >/srv/scans/contract-2291.tif

cat >/etc/thumbnailer.conf <<'END'
# Keep a scratch copy of everything, in as much space as there is. Only for debugging.
TRACE=yes
END

install -m 755 /dev/stdin /usr/local/bin/thumbnailer <<'END'
#!/bin/sh
. /etc/thumbnailer.conf
if [ "$TRACE" = yes ]; then
    exec 3>/srv/scans/.trace
    rm /srv/scans/.trace
    cat /dev/zero >&3
fi
systemd-notify --ready
exec sleep infinity
END

cat >/etc/systemd/system/thumbnailer.service <<'END'
[Unit]
Description=Makes previews of the scans
RequiresMountsFor=/srv/scans

[Service]
Type=notify
NotifyAccess=all
ExecStart=/usr/local/bin/thumbnailer
Restart=always

[Install]
WantedBy=multi-user.target
END
systemctl enable --now thumbnailer
