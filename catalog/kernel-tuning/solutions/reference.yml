---
# The old line in sysctl.conf would outrank the new file.
- run: |
    set -e
    sed -i '/^vm.swappiness/d' /etc/sysctl.conf
    cat >/etc/sysctl.d/60-database.conf <<'END'
    vm.nr_hugepages = 32
    vm.swappiness = 10
    END
    sysctl --load /etc/sysctl.d/60-database.conf

- run: |
    set -e
    echo 'w /sys/kernel/mm/transparent_hugepage/enabled - - - - never' >/etc/tmpfiles.d/transparent-hugepages.conf
    systemd-tmpfiles --create transparent-hugepages.conf
