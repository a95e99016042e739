---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends aide"
    $install || { apt-get update && $install; }

- run: |
    set -e
    mkdir -p /etc/aide
    install -d -m 700 /var/lib/aide
    cat >/etc/aide/aide.conf <<'END'
    database_in=file:/var/lib/aide/aide.db
    database_out=file:/var/lib/aide/aide.db.new
    /usr/local/bin p+u+g+s+sha256
    /etc/ssh p+u+g+s+sha256
    END
    aide --config /etc/aide/aide.conf --init
    mv /var/lib/aide/aide.db.new /var/lib/aide/aide.db
