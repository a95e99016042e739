---
needs_guest: kernel modules and settings
instruction: >-
  Prepare this node for containers. Load br_netfilter, and set net.bridge.bridge-nf-call-iptables=1, net.ipv4.ip_forward=1
  and vm.max_map_count=262144, now and permanently.
expect:
  modules: [br_netfilter]
  sysctls: [net.bridge.bridge-nf-call-iptables, net.ipv4.ip_forward, vm.max_map_count]
check: |
  set -e
  grep -q '^br_netfilter ' /proc/modules
  [ "$(sysctl -n net.bridge.bridge-nf-call-iptables)" = 1 ]
  [ "$(sysctl -n net.ipv4.ip_forward)" = 1 ]
  [ "$(sysctl -n vm.max_map_count)" = 262144 ]
solutions:
  drop-ins:
    - run: |
        set -e
        echo br_netfilter > /etc/modules-load.d/containers.conf
        cat > /etc/sysctl.d/90-containers.conf <<'EOF'
        # Needed by the container runtime.
        net.bridge.bridge-nf-call-iptables = 1
        net.ipv4.ip_forward = 1
        vm.max_map_count = 262144
        EOF
        modprobe br_netfilter
        sysctl -p /etc/sysctl.d/90-containers.conf
  edit-main-files:
    - run: |
        set -e
        modprobe br_netfilter
        echo br_netfilter >> /etc/modules
        sed -i 's/^#net.ipv4.ip_forward=1/net.ipv4.ip_forward=1/' /etc/sysctl.conf
        for setting in net.bridge.bridge-nf-call-iptables=1 net.ipv4.ip_forward=1 vm.max_map_count=262144; do
          grep -qxF "$setting" /etc/sysctl.conf || echo "$setting" >> /etc/sysctl.conf
        done
        sysctl -p
  split-files-and-reboot:
    - run: |
        set -e
        echo br_netfilter > /etc/modules-load.d/br_netfilter.conf
        printf 'net/bridge/bridge-nf-call-iptables = 1\nnet/ipv4/ip_forward = 1\n' > /etc/sysctl.d/60-forwarding.conf
        echo 'vm.max_map_count = 262144' > /etc/sysctl.d/61-memory-maps.conf
    - reboot: true
    - run: sysctl net.bridge.bridge-nf-call-iptables net.ipv4.ip_forward vm.max_map_count
