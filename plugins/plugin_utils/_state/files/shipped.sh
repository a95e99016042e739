# shellcheck shell=sh disable=SC2154
# Reads what may be a package's own copy of a file. The controller sets $max_whole.

copy() { [ -f "$1" ] && limit 60 head -c "$max_whole" "$1"; }

# member PACKAGE PATH: tar stops at the file, and /etc comes early in a package.
member() { limit 60 dpkg-deb --fsys-tarfile "$1" | tar -xO --occurrence -f - ".$2" | head -c "$max_whole"; }
