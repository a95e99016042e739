---
instruction: Refuse inbound traffic except SSH, and port 9100 from 10.10.1.2.
expect: {firewall: true}
check: nft list ruleset | grep -q 'ip saddr 10.10.1.2 tcp dport 9100'
solutions:
  firewalld:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends firewalld
    - run: |
        set -e
        systemctl enable --now firewalld
        firewall-cmd --permanent --add-rich-rule='rule family=ipv4 source address=10.10.1.2 port port=9100 protocol=tcp accept'
        firewall-cmd --reload
