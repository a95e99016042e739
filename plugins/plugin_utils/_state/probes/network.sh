# shellcheck shell=sh
# BusyBox's ip lacks some of these options, and says so with its status.

if have ip; then
    ! ip -V >/dev/null 2>&1 && have busybox && tell busybox_ip yes
    links() { ip -o -d link 2>/dev/null || ip -o link; }
    ask links links
    ask addresses ip -o addr
    ask routes ip route show table all
    ask rules ip rule
    ask neighbours ip neigh show nud permanent
    [ -e /proc/net/if_inet6 ] && ask rules6 ip -6 rule
fi
have tc && ask qdiscs tc qdisc
