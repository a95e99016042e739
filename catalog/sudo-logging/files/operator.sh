#!/bin/sh
set -eu

useradd --create-home oncall
echo 'oncall ALL=(root) NOPASSWD: /usr/bin/echo' | install -m 440 /dev/stdin /etc/sudoers.d/oncall
