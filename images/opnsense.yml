---
# Never booted by this project.
description: OPNsense 25.7, from the preinstalled nano image.
url: https://pkg.opnsense.org/releases/25.7/OPNsense-25.7-nano-amd64.img.bz2
checksum: sha256:https://pkg.opnsense.org/releases/25.7/OPNsense-25.7-checksums-amd64.sha256
platform: opnsense
memory: 3072
disk: 8
boot_timeout: 1200
# Over http, which the lab's proxy can read. pkg still checks the repository's fingerprint.
mirrors: [http://pkg.opnsense.org]
script: |
  python3 - <<'END'
  import xml.etree.ElementTree as E
  tree = E.parse('/conf/config.xml')
  at = lambda e, n: (e.findall(n) or [E.SubElement(e, n)])[0]
  at(at(tree.find('system'), 'firmware'), 'mirror').text = 'http://pkg.opnsense.org'
  tree.write('/conf/config.xml', 'UTF-8', True)
  END
console:
  # Any key before this starts a wizard.
  - {expect: '\nlogin: ', send: root}
  - {expect: 'Password:', send: opnsense}
  - {expect: 'Enter an option: ?$', send: "8"}
  - {expect: 'root@OPNsense:~ # $', send: env PYTHON_BASIC_REPL=1 python3 -q}
  # Long lines can hang this console.
  - expect: '>>> $'
    send:
      - import xml.etree.ElementTree as E
      - tree = E.parse('/conf/config.xml')
      - 'at = lambda e, n: (e.findall(n) or [E.SubElement(e, n)])[0]'
      - system, lan = tree.find('system'), tree.find('interfaces/lan')
      - at(lan, 'ipaddr').text = 'dhcp'
      - at(lan, 'subnet').text = at(lan, 'ipaddrv6').text = ''
      - at(at(system, 'ssh'), 'enabled').text = 'enabled'
      - at(at(system, 'ssh'), 'permitrootlogin').text = '1'
      - key = '{{ key_base64 }}'
      - at(system.find("user[name='root']"), 'authorizedkeys').text = key
      - tree.write('/conf/config.xml', 'UTF-8', True)
      - exit()
  - {expect: 'root@OPNsense:~ # $', send: /usr/local/etc/rc.reboot}
  - expect: '\nlogin: '
