---
# Starts keepalived on both without enabling it.
- node: router1
  run: &configure |
    set -e
    [ "$(uname -n)" = router1 ] && priority=150 || priority=100
    for number in 1 2; do
      cat <<END
    vrrp_instance lan$number {
      interface eth$number
      virtual_router_id $number
      priority $priority
      virtual_ipaddress { 10.25.$number.1/24 }
    }
    END
    done >/etc/keepalived/keepalived.conf
    systemctl start keepalived

- {node: router2, run: *configure}
