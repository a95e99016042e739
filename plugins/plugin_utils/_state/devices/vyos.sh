# shellcheck shell=sh
# The options are those with which `save` reads the running configuration, so that defaults show on both sides.

show() { limit 300 cli-shell-api "$1" --show-show-defaults --show-ignore-edit showConfig; }

session() (
    id=${1##*_}
    export VYATTA_ACTIVE_CONFIGURATION_DIR=/opt/vyatta/config/active VYATTA_TEMP_CONFIG_DIR="$1"
    export VYATTA_CHANGES_ONLY_DIR="${1%/*}/changes_only_$id" VYATTA_CONFIG_TMP="${1%/*}/tmp_$id"
    show --show-working-only
)

ask config.saved cat /opt/vyatta/etc/config/config.boot
ask config.live show --show-active-only
for folder in /opt/vyatta/config/tmp/new_config_*; do
    if [ -e "$folder/.modified" ]; then ask config.staged session "$folder"; fi
done
