---
- node: files
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends samba"
    $install || { apt-get update && $install; }

# Settles who may write with a wide mode, and keeps a copy of the configuration.
- node: files
  run: |
    set -e
    cp /etc/samba/smb.conf /etc/samba/smb.conf.orig
    chmod -R 777 /srv/design
    cat >>/etc/samba/smb.conf <<'END'

    [design]
       path = /srv/design
       valid users = @design
       read only = no
       inherit permissions = yes
    END
    while IFS=: read -r account password; do
      printf '%s\n' "$password" "$password" | smbpasswd -s -a "$account"
    done </root/smb-passwords
    systemctl restart smbd

# Writes a member's login down for a test.
- node: files
  run: printf 'username = designer1\npassword = %s\n' "$(sed -n 's/^designer1://p' /root/smb-passwords)" >/tmp/smb-login
