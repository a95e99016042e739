---
# Writes the shared key into a file that all can read, and starts strongSwan without enabling it.
- node: router1
  run: &connect |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    vtysh -c 'configure terminal' -c "ip route 0.0.0.0/0 172.22.$own.1" -c end -c 'write memory'
    cat >/etc/swanctl/conf.d/sites.conf <<END
    connections {
      sites {
        version = 2
        remote_addrs = 172.22.$peer.2
        local {
          auth = psk
        }
        remote {
          auth = psk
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
    secrets {
      ike-sites {
        secret = Vd83kQp1xZr7Lm20
      }
    }
    END
    systemctl start strongswan
- {node: router2, run: *connect}
