---
# Never booted by this project.
description: OpenWrt 24.10 for x86-64.
url: https://downloads.openwrt.org/releases/24.10.0/targets/x86/64/openwrt-24.10.0-x86-64-generic-ext4-combined.img.gz
checksum: sha256:https://downloads.openwrt.org/releases/24.10.0/targets/x86/64/sha256sums
platform: openwrt
memory: 256
mirrors: [https://downloads.openwrt.org/releases]
# The proxy adds TLS, and the package manager still checks signatures.
script: |
  for file in /etc/opkg/distfeeds.conf /etc/apk/repositories.d/distfeeds.list; do
    [ ! -f "$file" ] || sed -i 's|https://|http://|' "$file"
  done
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
      - uci set network.aftermath=interface; uci set network.aftermath.device=eth0
      - uci set network.aftermath.proto=dhcp
      - uci set firewall.aftermath=zone; uci set firewall.aftermath.name=aftermath
      - uci add_list firewall.aftermath.network=aftermath
      - uci set firewall.aftermath.input=ACCEPT; uci set firewall.aftermath.output=ACCEPT
      - uci set firewall.aftermath.forward=REJECT
      - uci set dropbear.@dropbear[0].PasswordAuth=off; uci set dropbear.@dropbear[0].RootPasswordAuth=off
      - (umask 77; echo '{{ key }}' >/etc/dropbear/authorized_keys)
      - uci commit; /etc/init.d/firewall restart; /etc/init.d/network restart
      - exit
