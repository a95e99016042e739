#!/bin/sh
# Prints the certificate of the CA that is to be trusted.
set -eu

serve() { # FOLDER CA PORT
    mkdir "/root/$1"
    cd "/root/$1"
    new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 90"
    $new -subj "/CN=$2" -keyout ca.key -out ca.crt
    $new -subj /CN=intranet -addext subjectAltName=DNS:intranet -addext basicConstraints=CA:FALSE \
        -CA ca.crt -CAkey ca.key -keyout server.key -out server.crt
    systemd-run --same-dir openssl s_server -quiet -www -accept "$3" -cert server.crt -key server.key
}

serve real "Corp Root CA" 443 2>/dev/null
serve impostor "Another CA" 8443 2>/dev/null
cat /root/real/ca.crt
