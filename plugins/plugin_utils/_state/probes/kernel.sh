# shellcheck shell=sh
# Counters are read-only, so only settings that can be both read and written are asked for.

# The kernel clears a buffer of the size that is asked for, and head asks for a tenth of what grep does.
settings() { find /proc/sys -name binfmt_misc -prune -o -type f -perm -600 -print | xargs head -n 999 /dev/null; true; }
ask sysctls settings
ask kernel lines /proc/modules /proc/swaps /proc/cmdline /sys/fs/selinux/enforce \
    /sys/module/apparmor/parameters/enabled /sys/kernel/security/apparmor/profiles
