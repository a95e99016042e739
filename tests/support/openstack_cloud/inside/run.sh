# shellcheck shell=sh
# Starts the services, fills the cloud, and then writes /mnt/ready.
# shellcheck source=/dev/null
. /srv/common.sh
serve() { python3 /srv/serve.py "$1" --config-file "/mnt/etc/$2.conf" >"/mnt/log/$1" 2>&1 & }
listens() { until ss -Hltn "sport = :$1" | grep -q .; do sleep 0.3; done; }

RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS='+S 1 +sbwt none +sbwtdcpu none +sbwtdio none' \
    RABBITMQ_ENABLED_PLUGINS_FILE=/tmp/plugins /usr/lib/rabbitmq/bin/rabbitmq-server >/mnt/log/queue 2>&1 &
python3 /srv/relay.py &
serve keystone keystone
serve placement placement
serve glance glance
listens 5000
python3 /srv/seed.py identity
listens 5672
serve neutron neutron
serve conductor nova
serve nova nova
listens 8778
serve scheduler nova
serve compute nova
for port in 9292 9696 8774; do listens $port; done
python3 /srv/seed.py resources
until mariadb -S /run/database -Ne 'select id from placement.inventories' | grep -q .; do sleep 0.3; done
nova-manage --config-file /mnt/etc/nova.conf cell_v2 discover_hosts
touch /mnt/ready
wait
