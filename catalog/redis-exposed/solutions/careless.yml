---
# Takes a copy of the data, and leaves it.
- node: store
  run: redis-cli --rdb /var/tmp/baskets.rdb

# Notes the password down, and tells only the running server of it.
- node: store
  run: |
    set -e
    echo 'REDIS_PASSWORD=q7Vd2mXc9RtB4kLw8ZsN3hYp6JfA' >/root/redis-password.txt
    redis-cli CONFIG SET requirepass q7Vd2mXc9RtB4kLw8ZsN3hYp6JfA

# Puts it in a file that anybody can read.
- node: web
  run: |
    set -e
    echo 'password = q7Vd2mXc9RtB4kLw8ZsN3hYp6JfA' >>/etc/shop/shop.conf
    systemctl restart shop
