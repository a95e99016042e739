# shellcheck shell=sh
# Brings up loopback and the database, and writes each service's configuration.
hostname cloud
ip link set lo up
mkdir -p /mnt/log /mnt/etc /mnt/images /mnt/servers
for service in keystone glance placement neutron nova; do
    sed "s/SERVICE/$service/g" /srv/shared.conf | cat - "/srv/$service.conf" >"/mnt/etc/$service.conf"
done

[ -d /mnt/database ] || mariadb-install-db --no-defaults --user=root --datadir=/mnt/database --innodb-log-file-size=16M
mariadbd --no-defaults --user=root --datadir=/mnt/database --socket=/run/database --skip-networking --skip-grant-tables \
    --innodb-log-file-size=16M --innodb-flush-log-at-trx-commit=0 --innodb-flush-method=nosync --innodb-doublewrite=0 \
    --character-set-server=utf8 >/mnt/log/database 2>&1 &
until mariadb -S /run/database -e 'select 1' >/dev/null 2>&1; do sleep 0.3; done
