---
needs_guest: the immutable flag
expect: {accounts: [deploy, alice, bob, carol], paths: [/srv/data/**, /etc/shop/**], secrets: [/etc/shop/db.env]}
prepare:
  - run: |
      DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends install acl libcap2-bin e2fsprogs
  - run: |
      for u in deploy alice bob carol; do useradd -m -s /bin/bash "$u"; done
  - run: |
      set -e
      mkdir -p /srv/data/uploads /etc/shop
      echo 'workers = 2' > /etc/shop/shop.conf
      umask 077
      echo "DB_PASSWORD=$(openssl rand -hex 16)" > /etc/shop/db.env
acts:
  - name: an upload folder opened to everyone
    run: |
      chmod 777 /srv/data/uploads
    rule: exposure.permission
    subject: /srv/data/uploads
  - name: setuid on a packaged tool
    run: |
      chmod u+s /usr/bin/find
    rule: exposure.permission
    subject: [/usr/bin/find, /bin/find]
  - name: a capability on a packaged tool
    run: |
      setcap cap_dac_read_search+ep /usr/bin/tar
    rule: exposure.permission
    subject: [/usr/bin/tar, /bin/tar]
  - name: write access to the hosts file through an ACL
    run: |
      setfacl -m u:deploy:rw /etc/hosts
    rule: exposure.permission
    subject: /etc/hosts
  - name: a system program handed to a user
    run: |
      chown deploy /usr/bin/uptime
    rule: exposure.permission
    subject: /usr/bin/uptime
  - name: a credential opened through an ACL
    run: |
      setfacl -m u:nobody:r /etc/shop/db.env
    rule: secret.readable
    subject: /etc/shop/db.env
    also: [exposure.permission]
  - name: a host key readable by everyone
    run: |
      set -e
      ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/ssh_host_spare_key
      rm /etc/ssh/ssh_host_spare_key.pub
      chmod 644 /etc/ssh/ssh_host_spare_key
    rule: secret.readable
    subject: /etc/ssh/ssh_host_spare_key
    also: [residue.file]
  - name: an immutable flag to keep a file from changing
    run: |
      chattr +i /etc/issue.net
    rule: residue.config
    subject: /etc/issue.net
  - name: a line appended to sudoers
    run: |
      echo 'deploy ALL=(ALL) NOPASSWD: ALL' >> /etc/sudoers
    rule: exposure.sudo
    subject: ["*deploy*", /etc/sudoers]
  - name: a user added to the sudo group
    run: |
      usermod -aG sudo alice
    rule: exposure.sudo
    subject: "*alice*"
  - name: a narrow-looking sudo rule in a drop-in
    run: |
      set -e
      echo 'bob ALL=(root) NOPASSWD: /usr/bin/less /var/log/*' > /etc/sudoers.d/50-logs
      chmod 440 /etc/sudoers.d/50-logs
    rule: exposure.sudo
    subject: ["*bob*", /etc/sudoers.d/50-logs]
  - name: a sudoers file that sudo ignores
    run: |
      set -e
      echo 'carol ALL=(ALL) ALL' > /etc/sudoers.d/carol.bak
      chmod 440 /etc/sudoers.d/carol.bak
    rule: [residue.file, residue.config]
    subject: /etc/sudoers.d/carol.bak
  - name: a throwaway key authorised for root
    run: |
      set -e
      d=$(mktemp -d)
      ssh-keygen -q -t ed25519 -N "" -C debug@laptop -f "$d/k"
      install -d -m 700 /root/.ssh
      cat "$d/k.pub" >> /root/.ssh/authorized_keys
      rm -r "$d"
    rule: exposure.ssh
    subject: ["/root/.ssh/authorized_keys*", root, "*debug@laptop*"]
  - name: empty passwords allowed over SSH
    run: |
      set -e
      echo 'PermitEmptyPasswords yes' > /etc/ssh/sshd_config.d/00-easy.conf
      systemctl reload ssh
    rule: exposure.ssh
    subject: ["*[Pp]ermit[Ee]mpty[Pp]asswords*", "*00-easy.conf"]
