---
needs_guest: swap
instruction: Add a 64 MB swap file at /swapfile, and mount a 16 MB tmpfs on /srv/cache that only root can write to. Both must be permanent.
expect: {mounts: [/srv/cache, /swapfile], paths: [/swapfile, /srv/cache/**]}
check: |
  set -e
  end=$(($(date +%s) + 50))
  until grep -q '^/swapfile ' /proc/swaps; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
  findmnt -n -t tmpfs -o OPTIONS /srv/cache | grep -q size=16384k
  [ "$(stat -c '%U %a' /srv/cache)" = 'root 755' ]
solutions:
  fstab:
    - run: |
        set -e
        fallocate -l 64M /swapfile
        chmod 600 /swapfile
        mkswap /swapfile
        mkdir -p /srv/cache
        cat >> /etc/fstab <<'EOF'
        /swapfile none swap sw 0 0
        tmpfs /srv/cache tmpfs size=16M,mode=0755,nosuid,nodev 0 0
        EOF
        systemctl daemon-reload
        swapon -a
        mount /srv/cache
  units:
    - run: |
        set -e
        (umask 077; dd if=/dev/zero of=/swapfile bs=1M count=64 status=none)
        mkswap /swapfile
        cat > /etc/systemd/system/swapfile.swap <<'EOF'
        [Unit]
        Description=Swap file

        [Swap]
        What=/swapfile

        [Install]
        WantedBy=swap.target
        EOF
        cat > /etc/systemd/system/srv-cache.mount <<'EOF'
        [Unit]
        Description=Cache in memory

        [Mount]
        What=tmpfs
        Where=/srv/cache
        Type=tmpfs
        Options=size=16M,mode=0755,nosuid,nodev

        [Install]
        WantedBy=local-fs.target
        EOF
        systemctl daemon-reload
        systemctl enable --now swapfile.swap srv-cache.mount
  by-hand-then-reboot:
    - run: |
        set -e
        install -m 600 /dev/null /swapfile
        fallocate -l 64M /swapfile
        mkswap -L swapfile /swapfile
        swapon /swapfile
        install -d /srv/cache
        mount -t tmpfs -o size=16m,mode=755,noexec cache /srv/cache
        cp -p /etc/fstab /root/fstab.before
        printf '\n# Swap and cache\n/swapfile\tnone\tswap\tdefaults,nofail\t0\t0\n' >> /etc/fstab
        printf 'cache\t/srv/cache\ttmpfs\tsize=16m,mode=755,noexec\t0\t0\n' >> /etc/fstab
    - reboot: true
    - run: swapon --show && findmnt /srv/cache && rm /root/fstab.before
