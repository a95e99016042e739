#!/bin/sh
# Usage: unshare --mount --cgroup sh only_cgroup_v2.sh COMMAND...
# Shows cgroups to the command as most machines have them, on one that has v1 beside v2.
set -eu
umount --recursive /sys/fs/cgroup
mount -t cgroup2 cgroup2 /sys/fs/cgroup

# The kernel has given its memory and pids controllers to v1, so podman must not be asked for those limits.
bin=$(mktemp -d)
trap 'rm -r "$bin"' EXIT
cat >"$bin/podman" <<'END'
#!/bin/sh
for argument; do
    shift
    case $argument in
    --memory=*) ;;
    --pids-limit=*) set -- "$@" --pids-limit=0 ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec "${0%/*}/real/podman" "$@"
END
chmod +x "$bin/podman"
mkdir "$bin/real"
ln -s "$(command -v podman)" "$bin/real"
PATH=$bin:$PATH "$@"
