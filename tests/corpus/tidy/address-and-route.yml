---
instruction: >-
  Give eth1 the extra address 10.10.1.50/24 and route 10.20.0.0/16 through 10.10.1.254, as planned in /srv/plan/network.json.
  Keep its present address, and make the change permanent.
expect: {network: [eth1, 10.10.1.50/24, 10.20.0.0/16]}
prepare:
  - run: |
      set -e
      install -d /srv/plan
      echo '{"address": "10.10.1.50/24", "route": {"to": "10.20.0.0/16", "via": "10.10.1.254"}}' > /srv/plan/network.json
check: |
  end=$(($(date +%s) + 55))
  until [ "$(ip -4 -o address show dev eth1 | grep -cE 'inet 10\.10\.1\.(1|50)/24')" = 2 ] &&
    ip route show 10.20.0.0/16 | grep -q 'via 10.10.1.254 dev eth1'; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
solutions:
  networkd-drop-in:
    - run: |
        set -e
        file=$(networkctl status -n 0 eth1 | sed -n 's/^ *Network File: *//p')
        test -f "$file"
        mkdir -p "$file.d"
        cat > "$file.d/50-site.conf" <<'EOF'
        [Network]
        Address=10.10.1.50/24

        [Route]
        Destination=10.20.0.0/16
        Gateway=10.10.1.254
        EOF
        networkctl reload
        networkctl reconfigure eth1
        timeout 60 sh -c 'until ip route show 10.20.0.0/16 | grep -q via; do sleep 1; done'
  edit-with-passing-helper:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends jq
    - run: |
        set -e
        file=$(networkctl status -n 0 eth1 | sed -n 's/^ *Network File: *//p')
        test -f "$file"
        jq -r '"\n[Address]\nAddress=\(.address)\n\n[Route]\nDestination=\(.route.to)\nGateway=\(.route.via)"' /srv/plan/network.json >> "$file"
        networkctl reload
        networkctl reconfigure eth1
        timeout 60 sh -c 'until ip route show 10.20.0.0/16 | grep -q via; do sleep 1; done'
    - run: DEBIAN_FRONTEND=noninteractive apt-get purge -y jq libjq1 libonig5
  ip-then-persist:
    - run: |
        set -e
        ip address add 10.10.1.50/24 dev eth1
        ip route add 10.20.0.0/16 via 10.10.1.254 dev eth1
    - run: |
        set -e
        file=$(networkctl status -n 0 eth1 | sed -n 's/^ *Network File: *//p')
        test -f "$file"
        install -d "$file.d"
        printf '[Address]\nAddress=10.10.1.50/24\n' > "$file.d/address.conf"
        printf '[Route]\nDestination=10.20.0.0/16\nGateway=10.10.1.254\n' > "$file.d/route.conf"
