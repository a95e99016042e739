---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends quota"
    $install || { apt-get update && $install; }

# Journalled quota files need no unmount now, and no recount after a crash.
- run: |
    set -e
    sed -i '\| /srv/projects |s/defaults/defaults,usrjquota=aquota.user,jqfmt=vfsv1/' /etc/fstab
    systemctl daemon-reload
    mount -o remount /srv/projects
    quotacheck --create-files --user --no-remount /srv/projects
    quotaon --user /srv/projects

- run: |
    set -e
    for account in analyst designer; do
      setquota --user $account 0 100M 0 0 /srv/projects
    done
