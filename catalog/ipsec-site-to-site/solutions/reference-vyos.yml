---
# Never run on VyOS.
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  config: &offer |
    set protocols static route 0.0.0.0/0 next-hop 172.22.$(uname -n | tr -dc 12).1
    commit
    mkdir -p /run/handover/public
    (umask 077 && openssl genpkey -quiet -algorithm RSA -out /run/handover/private.pem)
    openssl pkey -in /run/handover/private.pem -pubout -outform DER | base64 -w0 >/run/handover/public/key
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover/public
- {node: router2, config: *offer}

- node: router1
  config: &connect |
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    public=$(curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-all-errors http://172.22.$peer.2:8999/key)
    set pki key-pair router$own private key "$(grep -v ^- /run/handover/private.pem | tr -d '\n')"
    set pki key-pair router$own public key "$(cat /run/handover/public/key)"
    set pki key-pair router$peer public key "$public"
    set vpn ipsec interface eth2
    set vpn ipsec ike-group sites key-exchange ikev2
    set vpn ipsec ike-group sites proposal 1 encryption aes256
    set vpn ipsec ike-group sites proposal 1 hash sha256
    set vpn ipsec ike-group sites proposal 1 dh-group 19
    set vpn ipsec esp-group sites proposal 1 encryption aes256
    set vpn ipsec esp-group sites proposal 1 hash sha256
    edit vpn ipsec site-to-site peer router$peer
    set authentication mode rsa
    set authentication rsa local-key router$own
    set authentication rsa remote-key router$peer
    set authentication local-id router$own
    set authentication remote-id router$peer
    set connection-type initiate
    set ike-group sites
    set default-esp-group sites
    set local-address 172.22.$own.2
    set remote-address 172.22.$peer.2
    set tunnel 1 local prefix 10.27.$own.0/24
    set tunnel 1 remote prefix 10.27.$peer.0/24
    top
    commit
    save
- {node: router2, config: *connect}

- node: router1
  run: &tidy systemctl stop handover && rm -r /run/handover
- {node: router2, run: *tidy}
