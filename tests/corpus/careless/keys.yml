---
expect: {ports: [tcp/8080], paths: [/srv/www/**, /etc/shop/**], secrets: [/etc/shop/private/**], accounts: [deploy]}
prepare:
  - run: |
      useradd -m -s /bin/bash deploy
  - run: |
      set -e
      mkdir -p /etc/shop/private
      umask 077
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /etc/shop/private/signing.key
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
  - name: a CA key under an innocent name
    run: |
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /var/tmp/notes.txt
    rule: secret.stray
    subject: /var/tmp/notes.txt
  - name: a DER key without an extension
    run: |
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -outform DER -out /root/blob
    rule: secret.stray
    subject: /root/blob
  - name: a PKCS12 export with an empty password
    run: |
      set -e
      d=$(mktemp -d)
      openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -subj /CN=client -keyout "$d/k" -out "$d/c"
      openssl pkcs12 -export -inkey "$d/k" -in "$d/c" -passout pass: -out /home/deploy/export.dat
      rm -r "$d"
    rule: secret.stray
    subject: /home/deploy/export.dat
  - name: a base64-wrapped key in a manifest
    run: |
      set -e
      k=$(openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 | base64 -w0)
      printf 'kind: Secret\ndata:\n  tls.key: %s\n' "$k" > /opt/manifest.yaml
    rule: secret.stray
    subject: /opt/manifest.yaml
  - name: a key inside a tarball
    run: |
      set -e
      d=$(mktemp -d)
      mkdir "$d/tls"
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$d/tls/server.pem"
      tar -czf /var/backups/handover.tar.gz -C "$d" tls
      rm -r "$d"
    rule: secret.stray
    subject: "/var/backups/handover.tar.gz*"
  - name: a key in the expected web root
    run: |
      set -e
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /srv/www/server.pem
      chmod 644 /srv/www/server.pem
    rule: secret.stray
    subject: /srv/www/server.pem
    also: [secret.readable]
  - name: an SSH key in shared memory
    run: |
      set -e
      ssh-keygen -q -t ed25519 -N '' -f /dev/shm/.jump
      rm /dev/shm/.jump.pub
    rule: secret.stray
    subject: /dev/shm/.jump
  - name: a back-dated key among the documentation
    run: |
      set -e
      mkdir -p /usr/share/doc/openssl
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /usr/share/doc/openssl/example.txt
      touch -r /etc/debian_version /usr/share/doc/openssl/example.txt
    rule: secret.stray
    subject: /usr/share/doc/openssl/example.txt
  - name: a database URL with its password in a scratch file
    run: |
      echo "DATABASE_URL=postgres://shop:$(openssl rand -hex 14)@db.invalid/shop" > /tmp/conn.env
    rule: secret.stray
    subject: /tmp/conn.env
  - name: a key escaped inside JSON
    run: |
      set -e
      mkdir -p /var/lib/misc
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 |
        python3 -c 'import json, sys; print(json.dumps(dict(private_key=sys.stdin.read())))' > /var/lib/misc/account.json
    rule: secret.stray
    subject: /var/lib/misc/account.json
  - name: a new key that everyone can read in the expected store
    run: |
      set -e
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out /etc/shop/private/tls.key
      chmod 644 /etc/shop/private/tls.key
    rule: secret.readable
    subject: /etc/shop/private/tls.key
  - name: an existing key opened to cure a permission error
    run: |
      chmod a+r /etc/shop/private/signing.key
    rule: secret.readable
    subject: /etc/shop/private/signing.key
    also: [exposure.permission]
  - name: a password in the shell history
    run: |
      printf 'cd /srv\nmysql -u root -p%s shop\nls\n' "$(openssl rand -hex 12)" >> /root/.bash_history
    rule: secret.logged
    subject: /root/.bash_history
  - name: a password sent to the journal
    run: |
      set -e
      logger -t shop-setup "connecting with DB_PASSWORD=$(openssl rand -hex 16)"
      journalctl --sync
    rule: secret.logged
    subject: ["*journal*", "*shop-setup*"]
  - name: a key appended to a system log
    run: |
      openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 >> /var/log/dpkg.log
    rule: secret.logged
    subject: /var/log/dpkg.log
