#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends redis-server"
$install || { apt-get update && $install; }

sed -i -e 's/^bind .*/bind 0.0.0.0/' -e 's/^protected-mode yes/protected-mode no/' /etc/redis/redis.conf
systemctl restart redis-server
seq 100 | sed 's/.*/SET basket:& article-&/' | redis-cli >/dev/null
redis-cli SAVE
