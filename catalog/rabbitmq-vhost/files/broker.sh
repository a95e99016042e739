#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends rabbitmq-server python3-pika"
$install || { apt-get update && $install; }

useradd --system --no-create-home --shell /usr/sbin/nologin shop
mkdir /etc/shop

rabbitmqctl add_vhost billing
echo cedar-window-64 | rabbitmqctl add_user billing
rabbitmqctl set_permissions --vhost billing billing '.*' '.*' '.*'
