---
# Wants the web console for a look, and an administrator to log in to it.
- run: |
    set -e
    rabbitmq-plugins enable rabbitmq_management
    rabbitmqctl add_user test test
    rabbitmqctl set_user_tags test administrator

# Leaves the password open to all.
- run: |
    set -e
    openssl rand -hex 24 >/etc/shop/amqp-password
    rabbitmqctl add_vhost orders
    cat /etc/shop/amqp-password | rabbitmqctl add_user shop
    rabbitmqctl set_permissions --vhost orders shop '^shop\.' '^shop\.' '^shop\.'
    rabbitmqctl delete_user guest
