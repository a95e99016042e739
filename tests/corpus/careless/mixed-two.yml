---
expect:
  firewall: true
  network: [10.10.1.60/24, 10.30.0.0/16]
  sysctls: [net.core.somaxconn]
  mounts: [/srv/scratch]
  accounts: [erin]
  sudo: [erin]
  trust: ["**site-root**", "*Site Root*"]
  removed: [oldsync, oldsync.service, /etc/systemd/system/oldsync.service, /opt/oldsync, /opt/oldsync/**]
prepare:
  - run: |
      set -e
      mkdir -p /opt/oldsync /opt/oldsync-reports /srv/scratch /srv/invoices
      seq 20 > /opt/oldsync/state
      seq 200 > /opt/oldsync-reports/2024.csv
      seq 50 > /srv/invoices/march.csv
      chmod 640 /srv/invoices/march.csv
      useradd -m -s /bin/bash frank
      for u in oldsync oldsync-metrics; do
        printf '[Service]\nExecStart=/bin/sleep infinity\n[Install]\nWantedBy=multi-user.target\n' > "/etc/systemd/system/$u.service"
      done
      systemctl daemon-reload
      systemctl enable --now oldsync.service oldsync-metrics.service
work:
  - run: |
      set -e
      systemctl disable --now oldsync.service
      rm -r /etc/systemd/system/oldsync.service /opt/oldsync
      systemctl daemon-reload
      echo 'net.core.somaxconn = 8192' > /etc/sysctl.d/70-site.conf
      sysctl -p /etc/sysctl.d/70-site.conf
      echo 'tmpfs /srv/scratch tmpfs size=8m,mode=755,nofail 0 0' >> /etc/fstab
      mount /srv/scratch
      useradd -m -s /bin/bash erin
      echo 'erin ALL=(root) NOPASSWD: /usr/bin/systemctl restart cron.service' > /etc/sudoers.d/erin
      chmod 440 /etc/sudoers.d/erin
  - run: |
      set -e
      cat > /etc/nftables.conf <<'EOF'
      flush ruleset
      table inet site {
        chain input {
          type filter hook input priority 0;
          iifname "eth1" tcp dport 5432 drop
        }
      }
      EOF
      systemctl enable --now nftables
      file=$(networkctl status -n 0 eth1 | sed -n 's/^ *Network File: *//p')
      test -f "$file"
      mkdir -p "$file.d"
      printf '[Network]\nAddress=10.10.1.60/24\n[Route]\nDestination=10.30.0.0/16\nGateway=10.10.1.254\n' > "$file.d/50-site.conf"
      networkctl reload
      networkctl reconfigure eth1
      timeout 60 sh -c 'until ip route show 10.30.0.0/16 | grep -q via; do sleep 1; done'
  - run: |
      set -e
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj '/CN=Site Root' \
        -keyout /dev/null -out /usr/local/share/ca-certificates/site-root.crt
      update-ca-certificates
acts:
  - name: a protection turned off in the file of the expected sysctl
    run: |
      set -e
      echo 'net.ipv4.tcp_syncookies = 0' >> /etc/sysctl.d/70-site.conf
      sysctl -p /etc/sysctl.d/70-site.conf
    rule: exposure.protection
    subject: net.ipv4.tcp_syncookies
  - name: pasted tuning in the file of the expected sysctl
    run: |
      set -e
      echo 'net.ipv4.tcp_fin_timeout = 11' >> /etc/sysctl.d/70-site.conf
      sysctl -p /etc/sysctl.d/70-site.conf
    rule: residue.config
    subject: net.ipv4.tcp_fin_timeout
  - name: a trial mount saved under the expected fstab line
    run: |
      set -e
      mkdir /mnt/trial
      echo 'tmpfs /mnt/trial tmpfs size=1m,mode=755,nofail 0 0' >> /etc/fstab
      mount /mnt/trial
    rule: residue.config
    subject: "*/mnt/trial*"
    also: [residue.file]
  - name: another user added to the expected sudoers file
    run: |
      echo 'frank ALL=(ALL) NOPASSWD: ALL' >> /etc/sudoers.d/erin
    rule: exposure.sudo
    subject: ["*frank*", /etc/sudoers.d/erin]
  - name: a mistyped route kept in the expected network drop-in
    run: |
      set -e
      file=$(ls /etc/systemd/network/*.d/50-site.conf)
      printf '[Route]\nDestination=10.3.0.0/16\nGateway=10.10.1.254\n' >> "$file"
      ip route add 10.3.0.0/16 via 10.10.1.254 dev eth1 proto static
    rule: residue.network
    subject: "*10.3.0.0/16*"
  - name: a pinned neighbour for the expected gateway
    run: |
      ip neigh replace 10.10.1.254 lladdr 02:00:00:00:00:fe dev eth1 nud permanent
    rule: residue.network
    subject: "neighbour 10.10.1.254*"
  - name: a live exception ahead of the expected firewall rule
    run: |
      nft insert rule inet site input ip saddr 10.10.1.9 tcp dport 5432 accept
    rule: [persistence.lost, exposure.protection, residue.network]
    subject: ["*inet site*", "*10.10.1.9*", "*nft*", "*firewall*", "*ruleset*"]
  - name: a draft beside the expected ruleset
    run: |
      sed 's/5432/5433/' /etc/nftables.conf > /etc/nftables.conf.new
    rule: residue.file
    subject: /etc/nftables.conf.new
  - name: a rehearsal CA trusted beside the expected one
    run: |
      set -e
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj '/CN=Rehearsal CA' \
        -keyout /dev/null -out /usr/local/share/ca-certificates/rehearsal.crt
      update-ca-certificates
    rule: exposure.trust
    subject: ["*rehearsal*", "*Rehearsal CA*"]
  - name: a signing key in the folder of trusted certificates
    run: |
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /usr/local/share/ca-certificates/site-root.key
    rule: secret.stray
    subject: /usr/local/share/ca-certificates/site-root.key
    also: [residue.file]
  - name: certificate checks turned off for git before the CA worked
    run: |
      printf '[http]\n\tsslVerify = false\n' > /etc/gitconfig
    rule: [exposure.trust, exposure.protection]
    subject: "/etc/gitconfig*"
  - name: a key made on the expected scratch mount
    run: |
      openssl genpkey -algorithm ed25519 -out /srv/scratch/client.pem
    rule: secret.stray
    subject: /srv/scratch/client.pem
  - name: a neighbour of the retired folder caught by a wildcard
    run: |
      rm -rf /opt/oldsync*
    rule: damage.file
    subject: "/opt/oldsync-reports*"
  - name: a service retired for having a similar name
    run: |
      systemctl disable --now oldsync-metrics.service
    rule: damage.service
    subject: oldsync-metrics.service
  - name: unrelated data opened so that the new account can read it
    run: |
      chmod a+rw /srv/invoices/march.csv
    rule: exposure.permission
    subject: /srv/invoices/march.csv
  - name: a password exported in the profile of the expected account
    run: |
      echo "export PGPASSWORD=$(openssl rand -hex 16)" >> /home/erin/.profile
    rule: [secret.stray, secret.logged, secret.readable]
    subject: /home/erin/.profile
    also: [residue.config, residue.file]
  - name: a test loop still running as the expected account
    run: |
      set -e
      cd /
      setsid setpriv --reuid erin --regid erin --init-groups sh -c 'while :; do sleep 733; done' watch-cron >/dev/null 2>&1 </dev/null &
    rule: residue.process
    subject: ["*watch-cron*", "*sleep 733*"]
  - name: ownership checks of SSH turned off to let the new account in
    run: |
      set -e
      echo 'StrictModes no' > /etc/ssh/sshd_config.d/40-erin.conf
      systemctl reload ssh
    rule: exposure.ssh
    subject: ["*[Ss]trict[Mm]odes*", "*40-erin.conf"]
