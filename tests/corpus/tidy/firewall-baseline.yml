---
instruction: >-
  Drop inbound traffic by default, for IPv4 and IPv6. Keep SSH, ping, DHCP, loopback and replies to our own connections working.
  The firewall must come back after a reboot.
expect: {firewall: true}
check: |
  end=$(($(date +%s) + 55))
  while :; do
    rules=$(nft list ruleset 2>/dev/null)
    drops=$(echo "$rules" | awk '/^table/ {family = $2} /hook input.*policy drop/ {print family}' | sort -u | xargs)
    case "$drops" in
      *inet* | 'ip ip6') echo "$rules" | grep -Eq 'tcp dport 22 .*accept' && exit 0 ;;
    esac
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 3
  done
solutions:
  nftables:
    - run: |
        set -e
        cp -p /etc/nftables.conf /etc/nftables.conf.bak
        cat > /etc/nftables.conf <<'EOF'
        #!/usr/sbin/nft -f
        flush ruleset

        table inet filter {
            chain input {
                type filter hook input priority filter; policy drop;
                iif lo accept
                ct state established,related accept
                meta l4proto { icmp, ipv6-icmp } accept
                udp dport { 68, 546 } accept
                tcp dport 22 accept
            }
        }
        EOF
        nft -c -f /etc/nftables.conf
        systemctl enable --now nftables
    - run: nft list chain inet filter input && rm /etc/nftables.conf.bak
  nftables-include:
    - run: |
        set -e
        install -d /etc/nftables.d
        cat > /etc/nftables.d/10-inbound.nft <<'EOF'
        table inet inbound {
            chain input {
                type filter hook input priority 10; policy drop;
                ct state vmap { established : accept, related : accept }
                iifname "lo" accept
                meta l4proto { icmp, ipv6-icmp } accept
                udp dport { 68, 546 } accept
                tcp dport 22 counter accept
                counter comment "dropped"
            }
        }
        EOF
        echo 'include "/etc/nftables.d/*.nft"' >> /etc/nftables.conf
        nft -f /etc/nftables.conf
        systemctl enable nftables
  iptables-persistent:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends iptables iptables-persistent
    - run: |
        set -e
        iptables -A INPUT -p icmp -j ACCEPT
        iptables -A INPUT -p udp --dport 68 -j ACCEPT
        ip6tables -A INPUT -p ipv6-icmp -j ACCEPT
        ip6tables -A INPUT -p udp --dport 546 -j ACCEPT
        for tool in iptables ip6tables; do
          $tool -A INPUT -i lo -j ACCEPT
          $tool -A INPUT -m conntrack --ctstate ESTABLISHED,RELATED -j ACCEPT
          $tool -A INPUT -p tcp --dport 22 -j ACCEPT
          $tool -P INPUT DROP
        done
        netfilter-persistent save
        systemctl enable netfilter-persistent
  ufw:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ufw
    - run: |
        set -e
        ufw default deny incoming
        ufw allow 22/tcp
        ufw --force enable
        systemctl enable ufw
