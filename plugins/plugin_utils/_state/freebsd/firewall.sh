# shellcheck shell=sh
# Neither tool is asked unless its module is there. Tables can hold whole countries, so only small ones are listed.

pf_rules() {
    echo '== info'; pfctl -si || return
    echo '== filter rules'; pfctl -sr || return
    echo '== nat rules'; pfctl -sn || return
    for anchor in $(pfctl -v -sA); do
        echo "== filter $anchor"; pfctl -a "$anchor" -sr
        echo "== nat $anchor"; pfctl -a "$anchor" -sn
    done
    for table in $(pfctl -sT); do
        echo "== tables @$table"; pfctl -t "$table" -T show | head -n 1001
    done
    true
}
[ ! -e /dev/pf ] || ask pf pf_rules
[ "$(sysctl -n net.inet.ip.fw.enable 2>/dev/null)" != 1 ] || ask ipfw ipfw list
