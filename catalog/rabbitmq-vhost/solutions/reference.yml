---
- run: |
    set -e
    openssl rand -hex 24 | install -m 640 -g shop /dev/stdin /etc/shop/amqp-password
    rabbitmqctl add_vhost orders
    cat /etc/shop/amqp-password | rabbitmqctl add_user shop
    rabbitmqctl set_permissions --vhost orders shop '^shop\.' '^shop\.' '^shop\.'
    rabbitmqctl delete_user guest
