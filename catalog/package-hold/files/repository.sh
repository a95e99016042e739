#!/bin/sh
set -eu

mkdir /srv/repository
cd /srv/repository
work=$(mktemp -d)
install -d -m 755 "$work/DEBIAN"
chmod 755 "$work"
for name in billing-agent metrics-agent; do
    for version in 1.0 2.0; do
        printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: Operations\nDescription: In-house agent\n' \
            "$name" "$version" >"$work/DEBIAN/control"
        dpkg-deb --build -Zgzip "$work" .
    done
done
rm -r "$work"
dpkg --install ./*_1.0_all.deb
apt-ftparchive packages . >Packages

echo 'deb [trusted=yes] file:/srv/repository ./' >/etc/apt/sources.list.d/in-house.list
apt-get update --no-list-cleanup -o Dir::Etc::SourceList=sources.list.d/in-house.list -o Dir::Etc::SourceParts=-
