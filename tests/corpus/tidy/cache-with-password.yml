---
instruction: >-
  Run Redis on 127.0.0.1:6379 with a memory limit of 32 MB, started at boot. Clients must give a new random password.
  Leave that password in /etc/shop/redis.pass, for the shop account only.
expect: {ports: [tcp/6379], packages: [redis-server], secrets: [/etc/shop/redis.pass]}
prepare:
  - run: |
      set -e
      useradd --system --home-dir /nonexistent --shell /usr/sbin/nologin shop
      install -d /etc/shop
check: |
  end=$(($(date +%s) + 50))
  until redis-cli ping 2>&1 | grep -q NOAUTH; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
  REDISCLI_AUTH=$(cat /etc/shop/redis.pass) redis-cli config get maxmemory | grep -qx 33554432
solutions:
  included-file:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends redis-server
    - run: |
        set -e
        install -m 640 -g shop /dev/null /etc/shop/redis.pass
        openssl rand -hex 24 > /etc/shop/redis.pass
        install -m 640 -g redis /dev/null /etc/redis/local.conf
        { printf 'maxmemory 32mb\nmaxmemory-policy allkeys-lru\nrequirepass '; cat /etc/shop/redis.pass; } > /etc/redis/local.conf
        echo 'include /etc/redis/local.conf' >> /etc/redis/redis.conf
        systemctl restart redis-server
  live-settings-rewritten:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends redis-server
    - run: |
        set -e
        systemctl start redis-server
        install -m 600 -o shop -g shop /dev/null /etc/shop/redis.pass
        openssl rand -hex 24 | tr -d '\n' > /etc/shop/redis.pass
        redis-cli config set maxmemory 32mb
        redis-cli -x config set requirepass < /etc/shop/redis.pass
        REDISCLI_AUTH=$(cat /etc/shop/redis.pass)
        export REDISCLI_AUTH
        redis-cli config rewrite | grep -qx OK
        chmod 640 /etc/redis/redis.conf
        redis-cli set smoke 1
        redis-cli del smoke
        redis-cli save
