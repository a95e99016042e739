# shellcheck shell=sh disable=SC2016
# The listing is held as text, since `rehearse` runs it in a second shell.

listing='
have() { command -v "$1" >/dev/null 2>&1; }
if have nft; then
    echo "== nft"
    # A kernel without nf_tables has no such rules.
    rules=$(nft -s list ruleset 2>&1) || case $rules in
        *"not supported"*) rules= ;;
        *"not permitted"*) rules="== refused" ;;
        *) echo "$rules" >&2; exit 1 ;;
    esac
    printf "%s\n" "$rules"
elif ! have iptables-nft-save && [ ! -e /.dockerenv ] && [ ! -e /run/.containerenv ] &&
    grep -qs "^nf_tables [0-9]* [1-9][0-9]* - " /proc/modules; then
    echo "== blind"
fi
for family in ip ip6; do
    if have "${family}tables-nft-save"; then
        echo "== $family"
        "${family}tables-nft-save" 2>/dev/null
    fi
    # The legacy tool is asked only when it has tables: asking would load its modules.
    if [ -r "/proc/net/${family}_tables_names" ] && read -r _ <"/proc/net/${family}_tables_names"; then
        if have "${family}tables-legacy-save"; then echo "== $family"; "${family}tables-legacy-save" || exit
        elif have "${family}tables-save"; then echo "== $family"; "${family}tables-save" || exit
        else echo "== blind"
        fi
    fi
done
'

show_ruleset() { eval "$listing"; }

# Loads the saved rules into an empty network namespace, which ends with the command.
rehearse() { limit 120 unshare -n sh -c "$1; $listing"; }
