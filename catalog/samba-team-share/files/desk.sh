#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends smbclient"
$install || { apt-get update && $install; }
