#!/bin/sh
# No registry is in reach, so the image is put together by hand.
set -eu

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
apt-get download busybox-static || { apt-get update && apt-get download busybox-static; }
dpkg-deb --extract busybox-static_*.deb package

install -D "$(find package -type f -path '*/bin/busybox')" root/bin/busybox
for applet in sh httpd wc; do ln -s busybox "root/bin/$applet"; done
install -d -o 1500 -g 1500 root/data
install -D /dev/stdin root/www/cgi-bin/index.cgi <<'END'
#!/bin/sh
echo >>/data/visits || exit
printf 'Content-Type: text/plain\r\n\r\nturnstile 1.4, visit %s\n' "$(wc -l </data/visits)"
END
install /dev/stdin root/bin/turnstile <<'END'
#!/bin/sh
trap 'exit 0' TERM
/bin/httpd -f -p 8080 -h /www &
wait $!
END

mkdir -p image/blobs/sha256
# Stores its input, and prints the members of a descriptor for it.
blob() {
    cat >blob
    sum=$(sha256sum blob | cut -d ' ' -f 1)
    printf '"mediaType": "application/vnd.oci.image.%s", "size": %s, "digest": "sha256:%s"' "$1" "$(wc -c <blob)" "$sum"
    mv blob "image/blobs/sha256/$sum"
}
digest() { echo "$1" | grep -oE '[0-9a-f]{64}'; }

name=localhost/turnstile:1.4
layer=$(tar -C root --numeric-owner -c bin data www | blob layer.v1.tar)
config=$(blob config.v1+json <<END
{"architecture": "$(dpkg --print-architecture)", "os": "linux", "created": "$(date -u +%FT%TZ)",
 "config": {"User": "1500:1500", "Env": ["PATH=/bin"], "Cmd": ["/bin/turnstile"], "ExposedPorts": {"8080/tcp": {}}},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(digest "$layer")"]}}
END
)
manifest=$(echo "{\"schemaVersion\": 2, \"config\": {$config}, \"layers\": [{$layer}]}" | blob manifest.v1+json)
echo '{"imageLayoutVersion": "1.0.0"}' >image/oci-layout
cat >image/index.json <<END
{"schemaVersion": 2, "manifests": [{$manifest, "annotations": {"org.opencontainers.image.ref.name": "$name"}}]}
END
# Debian 12's Docker reads only this index.
cat >image/manifest.json <<END
[{"Config": "blobs/sha256/$(digest "$config")", "RepoTags": ["$name"], "Layers": ["blobs/sha256/$(digest "$layer")"]}]
END

mkdir -p /opt/releases
tar -C image -cf /opt/releases/turnstile-1.4.tar oci-layout index.json manifest.json blobs
