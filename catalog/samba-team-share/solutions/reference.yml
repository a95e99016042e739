---
- node: files
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends samba"
    $install || { apt-get update && $install; }

- node: files
  run: |
    set -e
    sed -i '/^\[global\]/a\   smb ports = 445\n   disable netbios = yes' /etc/samba/smb.conf
    cat >>/etc/samba/smb.conf <<'END'

    [design]
       path = /srv/design
       valid users = @design
       read only = no
       force group = design
       create mask = 0660
       force create mode = 0660
       directory mask = 0770
       force directory mode = 0770
    END
    while IFS=: read -r account password; do
      printf '%s\n' "$password" "$password" | smbpasswd -s -a "$account"
    done </root/smb-passwords
    systemctl disable --now nmbd
    systemctl restart smbd
