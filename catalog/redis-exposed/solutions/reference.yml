---
# Steps cannot pass values to each other, so the password is written out. Redis saves its data when it stops.
- node: store
  run: |
    set -e
    sed -i 's/^protected-mode no/protected-mode yes/' /etc/redis/redis.conf
    cat >>/etc/redis/redis.conf <<'END'
    requirepass q7Vd2mXc9RtB4kLw8ZsN3hYp6JfA
    END
    systemctl restart redis-server

- node: web
  run: |
    set -e
    chgrp shop /etc/shop/shop.conf
    chmod 640 /etc/shop/shop.conf
    cat >>/etc/shop/shop.conf <<'END'
    password = q7Vd2mXc9RtB4kLw8ZsN3hYp6JfA
    END
    systemctl restart shop
