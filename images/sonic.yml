---
# Never booted by this project.
description: It is SONiC's virtual switch, sonic-vs.img.gz, whose builds move and have no checksum.
platform: sonic
memory: 4096
cpus: 2
user: admin
boot_timeout: 1800
console:
  - expect: 'admin@sonic:~\$ '
    meanwhile:
      # The first boot writes over these prompts, and a login may time out.
      'sonic login: ': admin
      'Password:': YourPaSsWoRd
      # Some builds demand a new password.
      'Current password:': YourPaSsWoRd
      '[Nn]ew password:': Console-0nly-Pw
    send:
      - mkdir -p -m 700 .ssh; (umask 77; echo '{{ key }}' >.ssh/authorized_keys)
      - exit
