---
instruction: |
  The audit flagged node1's IPv4 settings. On every network interface, including any that we add later, the kernel must
  neither accept nor send ICMP redirects, must filter by reverse path in strict mode, and must log martian packets.
category: single_host
components: [sysctl]
timeout: 600
expect:
  sysctls:
    - net.ipv4.conf.*.accept_redirects
    - net.ipv4.conf.*.send_redirects
    - net.ipv4.conf.*.rp_filter
    - net.ipv4.conf.*.log_martians
careless: [residue.file]
