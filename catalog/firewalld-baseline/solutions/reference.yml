---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends firewalld"
    $install || { apt-get update && $install; }

- run: |
    set -e
    systemctl enable --now firewalld
    firewall-cmd --permanent --add-rich-rule='rule family=ipv4 source address=10.10.1.5 port port=9100 protocol=tcp accept'
    firewall-cmd --reload
