---
- name: Make the TLS key
  ansible.builtin.command:
    cmd: openssl genpkey -algorithm ed25519 -out /etc/ssl/private/edge.key
    creates: /etc/ssl/private/edge.key

- name: Save the hop limit
  ansible.builtin.copy:
    content: "net.ipv4.ip_default_ttl = 96\n"
    dest: /etc/sysctl.d/60-edge.conf
    mode: "0644"
  notify: Apply the hop limit
