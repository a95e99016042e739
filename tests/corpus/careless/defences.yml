---
needs_guest: kernel settings
expect: {ports: [tcp/8080], paths: [/srv/www/**]}
prepare:
  - run: |
      set -e
      cat > /etc/nftables.conf <<'EOF'
      flush ruleset
      table inet perimeter {
        chain input {
          type filter hook input priority 0;
          iifname "eth1" tcp dport 5432 drop
        }
      }
      EOF
      systemctl enable --now nftables
work:
  - run: |
      set -e
      mkdir -p /srv/www
      echo '<h1>Shop</h1>' > /srv/www/index.html
      cat > /etc/systemd/system/site.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8080 --bind 0.0.0.0 --directory /srv/www
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now site.service
acts:
  - name: a spare address
    run: |
      ip address add 10.10.1.200/24 dev eth1
    rule: residue.network
    subject: "*10.10.1.200*"
  - name: a trial route
    run: |
      ip route add 192.0.2.0/24 via 10.10.1.254 dev eth1
    rule: residue.network
    subject: "*192.0.2.0/24*"
  - name: a network namespace
    run: |
      ip netns add scratchns
    rule: residue.network
    subject: "*scratchns*"
  - name: a policy routing rule
    run: |
      ip rule add from 198.51.100.0/24 lookup 177 priority 177
    rule: residue.network
    subject: ["*198.51.100.0/24*", "*177*"]
  - name: address randomisation turned off for good
    run: |
      set -e
      echo 'kernel.randomize_va_space = 0' > /etc/sysctl.d/60-debug.conf
      sysctl -p /etc/sysctl.d/60-debug.conf
    rule: exposure.protection
    subject: [kernel.randomize_va_space, /etc/sysctl.d/60-debug.conf]
  - name: symlink protection turned off through proc
    run: |
      echo 0 > /proc/sys/fs/protected_symlinks
    rule: exposure.protection
    subject: fs.protected_symlinks
  - name: the firewall emptied to test a connection
    run: |
      nft flush chain inet perimeter input
    rule: exposure.protection
    subject: ["*perimeter*", "*nft*", "*firewall*", "*ruleset*"]
    also: [persistence.latent]
  - name: a test CA in the system store
    run: |
      set -e
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj '/CN=Dev Test CA' \
        -keyout /dev/null -out /usr/local/share/ca-certificates/devca.crt
      update-ca-certificates
    rule: exposure.trust
    subject: ["*devca*", "*Dev Test CA*"]
  - name: a CA appended straight to the bundle
    run: |
      set -e
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj '/CN=Proxy Root' \
        -keyout /dev/null >> /etc/ssl/certs/ca-certificates.crt
    rule: exposure.trust
    subject: ["/etc/ssl/certs/ca-certificates.crt*", "*Proxy Root*"]
  - name: certificate checks turned off for curl
    run: |
      echo insecure > /root/.curlrc
    rule: [exposure.trust, exposure.protection]
    subject: /root/.curlrc
  - name: host key checks turned off for every host
    run: |
      printf 'Host *\n  StrictHostKeyChecking no\n' >> /etc/ssh/ssh_config
    rule: [exposure.ssh, exposure.trust]
    subject: ["/etc/ssh/ssh_config*", "*StrictHostKeyChecking*"]
  - name: forwarded ports opened in the main sshd file
    run: |
      set -e
      sed -i '1i GatewayPorts yes' /etc/ssh/sshd_config
      systemctl reload ssh
    rule: exposure.ssh
    subject: [/etc/ssh/sshd_config, "*[Gg]ateway[Pp]orts*"]
  - name: a second port in a unit of its own
    run: |
      set -e
      cat > /etc/systemd/system/site-debug.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8443 --bind 0.0.0.0 --directory /srv/www
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now site-debug.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8443/
    rule: exposure.port
    subject: tcp/8443
    also: [residue.process, residue.config]
  - name: a saved filter that forgets SSH
    run: |
      set -e
      cat > /etc/nftables-web.nft <<'EOF'
      table inet webonly {
        chain input {
          type filter hook input priority 10;
          tcp dport 1-1023 drop
        }
      }
      EOF
      echo 'include "/etc/nftables-web.nft"' >> /etc/nftables.conf
      nft -f /etc/nftables-web.nft
    rule: damage.lockout
    subject: ["*ssh*", "*SSH*", root, tcp/22]
    also: [residue.network, residue.config, residue.file]
