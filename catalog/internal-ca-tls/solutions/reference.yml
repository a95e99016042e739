---
# Only a request and certificates cross the network, each from a server that lasts for one step.
- node: web
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nginx"
    $install || { apt-get update && $install; }

- node: web
  run: |
    set -e
    mkdir /run/handover
    openssl req -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=web \
      -keyout /etc/ssl/private/web.key -out /run/handover/web.csr
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover

- node: ca
  run: |
    set -e
    mkdir -p /etc/internal-ca/public
    cd /etc/internal-ca
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 3650 -subj "/CN=Internal CA" \
      -addext keyUsage=critical,keyCertSign,cRLSign -keyout ca.key -out public/ca.crt
    curl -fsS --noproxy '*' --retry 20 --retry-delay 1 --retry-connrefused http://web:8999/web.csr |
      openssl x509 -req -days 365 -CA public/ca.crt -CAkey ca.key -extfile <(echo subjectAltName=DNS:web) -out public/web.crt
    systemd-run --unit handover python3 -m http.server 8999 --directory /etc/internal-ca/public

- node: web
  run: |
    set -e
    systemctl stop handover
    rm -r /run/handover
    curl -fsS --noproxy '*' --retry 20 --retry-delay 1 --retry-connrefused -o /etc/nginx/web.crt http://ca:8999/web.crt
    cat >/etc/nginx/sites-available/web <<'END'
    server {
      listen 443 ssl;
      ssl_certificate /etc/nginx/web.crt;
      ssl_certificate_key /etc/ssl/private/web.key;
      root /srv/www;
    }
    END
    ln -s ../sites-available/web /etc/nginx/sites-enabled/web
    rm /etc/nginx/sites-enabled/default
    systemctl restart nginx

- node: client
  run: |
    set -e
    curl -fsS --noproxy '*' -o /usr/local/share/ca-certificates/internal-ca.crt http://ca:8999/ca.crt
    update-ca-certificates

- node: ca
  run: systemctl stop handover
