#!/bin/sh
set -eu

useradd --system --home-dir /var/lib/stock --create-home --skel /dev/null --shell /bin/sh stock
install -m 755 /dev/stdin /usr/local/bin/sync-stock <<'END'
#!/bin/sh
echo "$(date +%s) $(id -un)" >/var/lib/stock/last-sync
END
