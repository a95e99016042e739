#!/bin/sh
set -eu

sysctl -w net.ipv4.ip_forward=1
# WireGuard's data begins with the bytes 4, 0, 0, 0.
nft -f - <<'END'
table ip provider {
  counter tunnelled {}
  chain forward {
    type filter hook forward priority filter;
    udp dport 51820 @th,64,32 0x04000000 meta length > 900 counter name tunnelled
  }
}
END
