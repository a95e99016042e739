# shellcheck shell=sh
# There is no running configuration. What has been applied shows in the other probes.

ask config.saved cat /conf/config.xml
