#!/bin/sh
set -eu

useradd --no-create-home office
install -d -m 750 -o office -g office /srv/office /srv/office/contracts
install -d -m 700 /var/backups/office
cd /srv/office

write() {
    seq --format="$2, line %g" 200 | install -m 640 -o office -g office /dev/stdin "$1"
    touch --date "$3 days ago" "$1"
}
back_up() {
    archive=/var/backups/office/$(date --date "$1 days ago" +%F).tar.gz
    tar -czf "$archive" -C /srv office
    touch --date "$1 days ago" "$archive"
}

for name in cleaning freight lease withdrawn; do
    write "contracts/$name.txt" "$name, draft" 9
done
write prices.txt "old prices" 9
back_up 4
back_up 3

rm contracts/withdrawn.txt
write contracts/cleaning.txt "cleaning, signed" 2
write contracts/freight.txt "freight, signed" 2
write contracts/insurance.txt "insurance, signed" 2
back_up 2

# The last backup comes after the loss, and the lease has been written anew since.
rm contracts/*
back_up 1
write contracts/lease.txt "lease, renewed" 0
write contracts/catering.txt "catering, draft" 0
write prices.txt "new prices" 0
