# shellcheck shell=sh
# What somebody who cannot boot the image would ask first. It only reads.
exec 2>&1 </dev/null
PATH=$PATH:/usr/sbin:/sbin

show() {
    echo "+ $1"
    eval "$1"
}

show 'uname -a; cat /etc/os-release'
show "date '+%s.%N %z'"
show 'ls -l /bin/sh /proc/1/exe'
show 'ls /bin/ /sbin/ /usr/bin/ /usr/sbin/ | sort -u | xargs'
show 'mount; df -k'
show 'ip address || ifconfig; ip route || netstat -rn'
show 'ps ax || ps'
show 'systemctl --failed --no-pager'
show 'journalctl -b -p warning -n 80 --no-pager || logread | tail -n 80'
show "grep -rsv -e '^ *#' -e '^\$' /etc/apt/sources.list* /etc/yum.repos.d /etc/apk/repositories* /etc/opkg/*.conf \
/usr/local/etc/pkg/repos"
