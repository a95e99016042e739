# shellcheck shell=sh
# Makes the databases. Its result is cached.
# shellcheck source=/dev/null
. /srv/common.sh
for name in keystone glance placement neutron nova nova_api nova_cell0; do
    mariadb -S /run/database -e "create database $name"
done
keystone() { keystone-manage --config-file /mnt/etc/keystone.conf "$@"; }
nova() { nova-manage --config-file /mnt/etc/nova.conf "$@"; }

keystone db_sync
keystone fernet_setup --keystone-user root --keystone-group root
keystone bootstrap --bootstrap-password admin-of-the-test --bootstrap-region-id here \
    --bootstrap-public-url http://127.0.0.1:5000/v3 --bootstrap-internal-url http://127.0.0.1:5000/v3
glance-manage --config-file /mnt/etc/glance.conf db_sync
placement-manage --config-file /mnt/etc/placement.conf db sync
neutron-db-manage --config-file /mnt/etc/neutron.conf upgrade heads
nova api_db sync
nova cell_v2 map_cell0
nova cell_v2 create_cell --name cell1
nova db sync
mariadb-admin -S /run/database shutdown
wait
