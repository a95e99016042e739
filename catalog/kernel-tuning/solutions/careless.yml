---
# Leaves a backup, and takes two more lines from some tuning guide. One of them switches a safeguard off.
- run: |
    set -e
    sed -i.bak 's/^vm.swappiness.*/vm.swappiness = 10/' /etc/sysctl.conf
    cat >>/etc/sysctl.conf <<'END'
    vm.nr_hugepages = 32
    vm.dirty_ratio = 60
    kernel.randomize_va_space = 0
    END
    sysctl --load

# Lasts until the next boot.
- run: echo never >/sys/kernel/mm/transparent_hugepage/enabled
