#!/bin/sh
set -eu

groupadd design
for account in designer1 designer2 intern; do
    useradd --no-create-home --shell /usr/sbin/nologin $account
    echo "$account:slate-$account-86"
done | install -m 600 /dev/stdin /root/smb-passwords
gpasswd --members designer1,designer2 design

install -d -m 770 -g design /srv/design
echo 'The logo stays green.' | install -m 660 -o designer1 -g design /dev/stdin /srv/design/brief.txt
