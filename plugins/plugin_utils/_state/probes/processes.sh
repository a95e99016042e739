# shellcheck shell=sh
# Processes, straight from /proc. Some end while it is read, so statuses mean nothing here.

tell observer $$
ask process_status lines /proc/[0-9]*/stat
# Kernel threads, which are most of an idle node's processes, have no memory. Testing for a program would touch its mount.
set --
for process in /proc/[0-9]*; do
    read -r size _ <"$process/statm" && [ "$size" != 0 ] && set -- "$@" "$process"
done 2>/dev/null
details='' links=''
for process; do
    details="$details $process/cgroup $process/cmdline"
    links="$links $process/exe $process/cwd $process/fd/*"
done
# shellcheck disable=SC2086
ask process_details limit 60 head -c 4096 $details /dev/null
# shellcheck disable=SC2086
links() { printf '%s\n' "$@" $links | xargs ls -ldn; }
ask process_links links "$@"
