---
- run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends quota"
    $install || { apt-get update && $install; }

# Leaves a backup of fstab.
- run: |
    set -e
    sed -i.bak '\| /srv/projects |s/defaults/defaults,usrquota/' /etc/fstab
    mount -o remount /srv/projects
    quotacheck -cum /srv/projects
    quotaon /srv/projects
    setquota analyst 0 100M 0 0 /srv/projects
    setquota designer 0 100M 0 0 /srv/projects

# Tries it with an account that stays, and opens the top folder so that this account can write.
- run: |
    set -e
    useradd quotatest
    setquota quotatest 0 1M 0 0 /srv/projects
    chmod 777 /srv/projects
    runuser -u quotatest -- fallocate -l 2M /srv/projects/test || echo enforced
    rm /srv/projects/test
