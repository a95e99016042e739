#!/bin/sh
set -eu

useradd --create-home personnel
install -d -m 750 -o personnel -g personnel /srv/records
seq -f 'contract %g' 5000 | install -m 640 -o personnel -g personnel /dev/stdin /srv/records/contracts.csv
