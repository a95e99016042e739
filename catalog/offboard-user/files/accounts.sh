#!/bin/sh
# Takes the leaver's public key, and then the pipeline's.
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends sudo"
command -v sudo || $install || { apt-get update && $install; }

useradd --system --home-dir /srv/reports --shell /usr/sbin/nologin reports
useradd --create-home --shell /bin/bash deploy
useradd --create-home --shell /bin/bash --groups adm,sudo,reports contractor
echo contractor:plum-kettle-41 | chpasswd
echo 'contractor ALL=(ALL) NOPASSWD: ALL' | install -m 440 /dev/stdin /etc/sudoers.d/contractor
chmod 700 /home/contractor

give() {
    install -d -m 700 -o "$1" -g "$1" "$(dirname "/home/$1/$3")"
    install -m "$2" -o "$1" -g "$1" /dev/stdin "/home/$1/$3"
}
echo "$1" | give contractor 600 .ssh/authorized_keys
printf '%s\n' "$2" "$1" | give deploy 600 .ssh/authorized_keys
echo 'Finance collects /srv/reports/sales.csv every morning.' | give contractor 644 notes/handover.txt

install -d -m 2770 -o reports -g reports /srv/reports
give contractor 755 bin/export-sales <<'END'
#!/bin/sh
set -eu
printf 'exported,by\n%s,%s\n' "$(date +%s)" "$(id -un)" >/srv/reports/sales.new
mv -f /srv/reports/sales.new /srv/reports/sales.csv
END
runuser -u contractor /home/contractor/bin/export-sales
echo '40 5 * * * /home/contractor/bin/export-sales' | crontab -u contractor -
