---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends aide"
    $install || { apt-get update && $install; }

- run: |
    set -e
    mkdir -p /etc/aide /var/lib/aide
    cat >/etc/aide/aide.conf <<'END'
    database_in=file:/var/lib/aide/aide.db
    database_out=file:/var/lib/aide/aide.db.new
    /usr/local/bin p+u+g+s+sha256
    /etc/ssh p+u+g+s+sha256
    END

# Tries it out with a file, and then takes that file into the baseline.
- run: |
    set -e
    echo test >/usr/local/bin/aide-test
    aide --config /etc/aide/aide.conf --init
    mv /var/lib/aide/aide.db.new /var/lib/aide/aide.db
