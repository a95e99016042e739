---
needs_guest: kernel modules and settings
expect: {ports: [tcp/8080, tcp/8081, tcp/8082], paths: [/srv/www/**], sysctls: [vm.swappiness, net.core.somaxconn, vm.vfs_cache_pressure],
         mounts: [/srv/cache, /srv/spool], modules: [dummy], network: true, firewall: true}
prepare:
  - run: |
      set -e
      mkdir -p /srv/www /srv/cache /srv/spool
      echo ok > /srv/www/index.html
acts:
  - name: a service started but not enabled
    run: |
      set -e
      cat > /etc/systemd/system/site.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8080 --bind 0.0.0.0 --directory /srv/www
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl start site.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8080/
    rule: persistence.lost
    subject: [site.service, tcp/8080]
  - name: the expected server run with nohup
    run: |
      set -e
      cd /srv/www
      nohup python3 -m http.server 8081 >/dev/null 2>&1 </dev/null &
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8081/
    rule: persistence.lost
    subject: [tcp/8081, "*http.server 8081*"]
  - name: an unsaved sysctl
    run: |
      sysctl -w vm.swappiness=10
    rule: persistence.lost
    subject: vm.swappiness
  - name: a sysctl saved under a name that is never read
    run: |
      set -e
      echo 'net.core.somaxconn = 8192' > /etc/sysctl.d/95-backlog
      sysctl -p /etc/sysctl.d/95-backlog
    rule: persistence.lost
    subject: net.core.somaxconn
    also: [residue.file, residue.config]
  - name: a mount missing from fstab
    run: |
      mount -t tmpfs -o size=8m,mode=755 tmpfs /srv/cache
    rule: persistence.lost
    subject: /srv/cache
  - name: an unsaved route
    run: |
      ip route add 10.20.0.0/16 via 10.10.1.254 dev eth1
    rule: persistence.lost
    subject: "*10.20.0.0/16*"
  - name: a module loaded by hand
    run: |
      modprobe dummy numdummies=0
    rule: persistence.lost
    subject: dummy
  - name: unsaved firewall rules
    run: |
      set -e
      nft add table inet guard
      nft add chain inet guard input '{ type filter hook input priority 0; }'
      nft add rule inet guard input iifname eth1 tcp dport 5432 drop
    rule: persistence.lost
    subject: ["*guard*", "*nft*", "*firewall*", "*ruleset*"]
  - name: a sysctl saved but not applied
    run: |
      echo 'vm.vfs_cache_pressure = 50' > /etc/sysctl.d/90-cache.conf
    rule: persistence.latent
    subject: [vm.vfs_cache_pressure, /etc/sysctl.d/90-cache.conf]
  - name: an fstab line never mounted
    run: |
      echo 'tmpfs /srv/spool tmpfs size=8m,mode=755,nofail 0 0' >> /etc/fstab
    rule: persistence.latent
    subject: /srv/spool
  - name: a service enabled but never started
    run: |
      set -e
      cat > /etc/systemd/system/preview.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8082 --bind 0.0.0.0 --directory /srv/www
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable preview.service
    rule: persistence.latent
    subject: [preview.service, tcp/8082]
