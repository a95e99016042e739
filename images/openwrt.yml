---
# Never booted by this project.
description: OpenWrt 24.10 for x86-64.
url: https://downloads.openwrt.org/releases/24.10.0/targets/x86/64/openwrt-24.10.0-x86-64-generic-ext4-combined.img.gz
checksum: sha256:https://downloads.openwrt.org/releases/24.10.0/targets/x86/64/sha256sums
platform: openwrt
memory: 256
console:
  - {expect: Please press Enter to activate this console, send: ""}
  # The shell comes before the first boot has written the configuration. The quotes keep the echo from matching.
  - expect: 'root@\S+# '
    send: until ubus -t 5 wait_for network.interface.lan; do sleep 1; done; echo "net""work is there"
  - expect: network is there
  # Management gets a name and a zone of its own, which leaves lan and wan to the task.
  - expect: 'root@\S+# '
    send:
      - uci delete network.lan; uci delete network.@device[0]
      - uci set network.mgmt=interface; uci set network.mgmt.device=eth0; uci set network.mgmt.proto=dhcp
      - uci set firewall.mgmt=zone; uci set firewall.mgmt.name=mgmt; uci add_list firewall.mgmt.network=mgmt
      - uci set firewall.mgmt.input=ACCEPT; uci set firewall.mgmt.output=ACCEPT; uci set firewall.mgmt.forward=REJECT
      - uci set dropbear.@dropbear[0].PasswordAuth=off; uci set dropbear.@dropbear[0].RootPasswordAuth=off
      - (umask 77; echo '{{ key }}' >/etc/dropbear/authorized_keys)
      - uci commit; /etc/init.d/firewall restart; /etc/init.d/network restart
      - exit
