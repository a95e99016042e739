# shellcheck shell=sh disable=SC2154,SC2016
# Looks for changes where files are not listed.

# first_change FOLDER EPOCH MINUTES
first_change() {
    if [ -n "$has_gnu_find" ]; then limit 20 find "$1" -xdev -newerct "@$2" -print -quit
    else limit 20 find "$1" -xdev -mmin "-$3"
    fi
}

# The mount is taken away only in a private copy of the mount table, which ends with the command.
beneath() {
    limit 600 unshare -m sh -c 'mount -n --make-rprivate / && umount -n -i -l "$1" &&
        find "$1" -xdev -printf "%y %m %U %G %s %C@ %i %p\0%l\0"' sh "$1"
}
