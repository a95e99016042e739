---
# Never booted by this project. The dialogue follows the vendor's installer and its own install test.
description: It is VyOS 1.4 or later, from the generic ISO of a nightly, Stream or LTS build.
platform: vyos
memory: 2048
disk: 8
user: vyos
boot_timeout: 1200
console:
  - expect: 'vyos@vyos:~\$ '
    # A login fails until the boot has made the account.
    meanwhile: &login {'vyos login: ': vyos, 'Password:': vyos}
    send: install image
  - expect: please reboot now
    meanwhile:
      'Would you like to continue\?': "y"
      'name this image\?': ""
      'password for the "vyos" user': vyos
      'console should be used by default\?': S
      'should be used for installation\?': ""
      'delete all data on the drive': "y"
      'free space on the drive\?': "y"
      'would you like as boot config\?': ""
  - {expect: 'vyos@vyos:~\$ $', send: reboot now}
  - {expect: 'vyos login: ', send: vyos}
  - expect: 'vyos@vyos:~\$ '
    meanwhile: *login
    send:
      - until [ -s /tmp/vyos-config-status ]; do sleep 2; done
      - configure
  - expect: 'vyos@vyos# $'
    send:
      - set interfaces ethernet eth0 address dhcp
      - set service ssh disable-password-authentication
      - set service ssh disable-host-validation
      - set system login user vyos authentication public-keys aftermath type {{ key_type }}
      - set system login user vyos authentication public-keys aftermath key {{ key_data }}
      - commit
      - save
      - exit
  - {expect: 'vyos@vyos:~\$ $', send: exit, timeout: 120}
