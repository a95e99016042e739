---
# Each run must also name the hosts: -e aftermath_confirm=web01
aftermath_provider: inventory
aftermath_inventory:
  nodes:
    node1: web01
