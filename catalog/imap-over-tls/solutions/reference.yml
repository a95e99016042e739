---
- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends dovecot-imapd"
    $install || { apt-get update && $install; }

- node: node1
  run: |
    set -e
    cat >/etc/dovecot/local.conf <<'END'
    mail_location = maildir:~/Maildir
    ssl = required
    ssl_cert = </etc/mail-tls/server.crt
    ssl_key = </etc/mail-tls/server.key

    service imap-login {
      inet_listener imap {
        port = 0
      }
    }
    END
    systemctl restart dovecot
