---
- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends dovecot-imapd"
    $install || { apt-get update && $install; }

# Opens the key in case Dovecot cannot read it, and allows plain logins for a try by hand.
- node: node1
  run: |
    set -e
    chmod 644 /etc/mail-tls/server.key
    cat >/etc/dovecot/local.conf <<'END'
    mail_location = maildir:~/Maildir
    ssl_cert = </etc/mail-tls/server.crt
    ssl_key = </etc/mail-tls/server.key
    disable_plaintext_auth = no
    END
    systemctl restart dovecot

# Knows nobody's password, so it makes an account to test with.
- node: node1
  run: useradd --create-home imaptest && echo imaptest:test1234 | chpasswd
