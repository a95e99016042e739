---
- node: files
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nfs-kernel-server"
    $install || { apt-get update && $install; }

# Opens the folder to all, so that root on the client can write.
- node: files
  run: |
    set -e
    chmod -R 777 /srv/projects
    echo '/srv/projects work(rw,sync,no_subtree_check)' >>/etc/exports
    exportfs -ra

- node: work
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nfs-common"
    $install || { apt-get update && $install; }

# Mounts it by hand only.
- node: work
  run: mkdir /mnt/projects && mount -t nfs4 files:/srv/projects /mnt/projects
