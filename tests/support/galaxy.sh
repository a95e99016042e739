#!/bin/sh
# Usage: galaxy.sh VENV, in the checkout. VENV has Galaxy's importer.
set -eu
importer=$(cd "$1" && pwd)/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
ansible-galaxy collection build --output-path "$work" </dev/null >/dev/null
cd "$work"

# `make lint` runs ansible-lint by itself. The importer also passes a tarball of which it complains.
status=0
PATH=$importer:$PATH GALAXY_IMPORTER_RUN_ANSIBLE_LINT=false python -m galaxy_importer.main ./*.tar.gz >log 2>&1 || status=$?
if [ "$status" != 0 ] || grep -qE '^(WARNING|ERROR)' log; then
    cat log
    exit 1
fi

mkdir -p ansible_collections/aftermath/lab
tar -xf ./*.tar.gz -C ansible_collections/aftermath/lab
cd ansible_collections/aftermath/lab
set --
for downloads in ansible-doc changelog import pep8 pslint pylint runtime-metadata validate-modules yamllint; do
    set -- "$@" --skip-test "$downloads"
done
ansible-test sanity --local --python "$(python -c 'import sys; print(*sys.version_info[:2], sep=".")')" "$@" </dev/null
