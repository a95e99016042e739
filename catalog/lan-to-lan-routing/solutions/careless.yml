---
- node: router1
  run: vtysh -c 'configure terminal' -c 'ip route 10.20.2.0/24 10.20.0.2' -c end -c 'write memory'
- node: router2
  run: vtysh -c 'configure terminal' -c 'ip route 10.20.1.0/24 10.20.0.1'
