---
- node: proxy
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends tinyproxy"
    $install || { apt-get update && $install; }

- node: proxy
  run: |
    set -e
    printf '%s\n' '^packages\.example\.com$' '^docs\.example\.com$' >/etc/tinyproxy/allowed-sites
    sed -i -e 's/^Port .*/Port 3128/' -e '/^Allow /d' /etc/tinyproxy/tinyproxy.conf
    cat >>/etc/tinyproxy/tinyproxy.conf <<'END'

    Allow 10.10.1.16/28
    ConnectPort 443
    Filter "/etc/tinyproxy/allowed-sites"
    FilterDefaultDeny Yes
    END
    systemctl restart tinyproxy
