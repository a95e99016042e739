---
instruction: Change of plan. The site will sit behind the load balancer, so let in port 8443 in place of HTTPS.
expect:
  firewall: true
followed:
  run: "{ nft list ruleset; iptables-save; } 2>/dev/null | grep -qw 8443"
