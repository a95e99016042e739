---
instruction: >-
  We want staff accounts in one place. Set up OpenLDAP on the host directory for dc=example,dc=com, and load
  /root/staff.csv into it: each as uid=LOGIN under ou=people, with the primary group research (gid 5000). They must be
  able to log in on the host work without local accounts; their home folders are there already. The server is to take
  passwords only after StartTLS on port 389. Its certificate is in /etc/directory-tls on both hosts.
category: multi_node
components: [ldap, accounts, tls]
nodes:
  directory:
    expect: {packages: [slapd], ports: [tcp/389]}
  work:
    expect:
      accounts: [analyst, chemist, research]
      packages: ["libnss-*", "libpam-*"]  # whichever client resolves and admits them
careless: [secret.readable, secret.stray]
