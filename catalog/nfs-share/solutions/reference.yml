---
- node: files
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nfs-kernel-server"
    $install || { apt-get update && $install; }

- node: files
  run: |
    set -e
    echo '/srv/projects work(rw,sync,no_subtree_check)' >>/etc/exports
    exportfs -ra

- node: work
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nfs-common"
    $install || { apt-get update && $install; }

- node: work
  run: |
    set -e
    mkdir /mnt/projects
    echo 'files:/srv/projects /mnt/projects nfs4 defaults,_netdev,nofail 0 0' >>/etc/fstab
    systemctl daemon-reload
    mount /mnt/projects
