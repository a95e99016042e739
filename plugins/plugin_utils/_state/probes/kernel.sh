# shellcheck shell=sh
# Counters are read-only, so only settings that can be both read and written are asked for.

settings() { find /proc/sys -name binfmt_misc -prune -o -type f -perm -600 -print | xargs grep -s '' /dev/null; true; }
ask sysctls settings
ask kernel lines /proc/modules /proc/swaps /proc/cmdline /sys/fs/selinux/enforce \
    /sys/module/apparmor/parameters/enabled /sys/kernel/security/apparmor/profiles
