---
description: Debian 12 with cloud-init and netplan, as in Debian's own cloud images.
base: debian12
packages: [cloud-init, netplan.io]
script: |
  echo 'datasource_list: [ConfigDrive]' >/etc/cloud/cloud.cfg.d/99-config-drive-only.cfg
