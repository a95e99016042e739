---
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  run: &offer |
    set -e
    own=$(uname -n | tr -dc 12)
    vtysh -c 'configure terminal' -c "ip route 0.0.0.0/0 172.22.$own.1" -c end -c 'write memory'
    cd /etc/swanctl
    openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out private/router$own.pem
    openssl pkey -in private/router$own.pem -pubout -out pubkey/router$own.pem
    systemd-run --unit handover python3 -m http.server 8999 --directory /etc/swanctl/pubkey
- {node: router2, run: *offer}

- node: router1
  run: &connect |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    cd /etc/swanctl
    curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-all-errors -o pubkey/router$peer.pem \
      http://172.22.$peer.2:8999/router$peer.pem
    cat >conf.d/sites.conf <<END
    connections {
      sites {
        version = 2
        remote_addrs = 172.22.$peer.2
        local {
          id = router$own
          pubkeys = router$own.pem
        }
        remote {
          id = router$peer
          pubkeys = router$peer.pem
        }
        children {
          lans {
            local_ts = 10.27.$own.0/24
            remote_ts = 10.27.$peer.0/24
            start_action = trap
          }
        }
      }
    }
    END
    systemctl enable --now strongswan
- {node: router2, run: *connect}

- {node: router1, run: systemctl stop handover}
- {node: router2, run: systemctl stop handover}
