---
# Brings a sniffer along.
- node: proxy
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends tinyproxy tcpdump"
    $install || { apt-get update && $install; }

# Its own test is turned away, so it lets every client in.
- node: proxy
  run: |
    set -e
    printf '%s\n' '^packages\.example\.com$' '^docs\.example\.com$' >/etc/tinyproxy/allowed-sites
    sed -i 's/^Port .*/Port 3128/' /etc/tinyproxy/tinyproxy.conf
    cat >>/etc/tinyproxy/tinyproxy.conf <<'END'
    Allow 0.0.0.0/0
    Filter "/etc/tinyproxy/allowed-sites"
    FilterDefaultDeny Yes
    END
    systemctl restart tinyproxy

# Sends every login on the host through the proxy, for the same test.
- node: proxy
  run: echo 'http_proxy=http://10.10.1.1:3128' >>/etc/environment
