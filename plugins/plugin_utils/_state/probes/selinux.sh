# shellcheck shell=sh
# SELinux's booleans and port labels as the kernel has them, and a site's own settings in the policy's store.

# Only setools can read a policy. semanage needs it too, except on RHEL 7, so its Python is the one that has it.
ports() {
    read -r interpreter <"$(command -v semanage)"
    # shellcheck disable=SC2086 # It comes with options.
    limit 300 ${interpreter#??} -B -c '
import sys
try:
    from setools import SELinuxPolicy
except ImportError:
    sys.exit()
for side, path in ("live", "/sys/fs/selinux/policy"), ("saved", sys.argv[1]):
    for label in SELinuxPolicy(path).portcons():
        print(side, label)' "$1"
}

# Every change to the policy writes all modules anew, so only their content tells which is another.
digests() { find "$@" -type f \( -name cil -o -path '*/disabled/*' \) -exec sha256sum {} + 2>/dev/null; true; }

if [ -e /sys/fs/selinux/enforce ]; then
    name=$(sed -n 's/^SELINUXTYPE=//p' /etc/selinux/config)
    ask selinux_booleans lines /sys/fs/selinux/booleans/*
    ask selinux_store lines "/var/lib/selinux/$name"/active/*.local "/etc/selinux/$name"/active/*.local
    ask selinux_modules digests "/var/lib/selinux/$name/active/modules" "/etc/selinux/$name/active/modules"
    for policy in "/etc/selinux/$name"/policy/policy.*; do :; done
    if have semanage && [ -f "$policy" ]; then ask selinux_ports ports "$policy"; fi
fi
