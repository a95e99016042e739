# shellcheck shell=sh disable=SC2010
# Attributes beyond the mode. Each function prints only the files that have some.

flags() { have lsattr && lsattr -d "$@" 2>/dev/null | grep -v '^[^ia ]* /'; true; }

capabilities() { have getcap && getcap "$@" 2>/dev/null; true; }

acls() {
    if have getfacl; then
        getfacl -n -p -s -E "$@" 2>/dev/null
    else
        ls -ldn "$@" 2>/dev/null | grep -v '^[-a-zA-Z]*[ .]'
    fi
    true
}

labels() { [ -e /sys/fs/selinux/enforce ] && ls -dZ "$@" 2>/dev/null; true; }
