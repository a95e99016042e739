# shellcheck shell=sh disable=SC2317 # install_one calls each manager's functions by name.
# Installs one small package with the node's own sources and proxy settings, and only if its signature is good.
# The last line of output is "installed NAME", "skipped WHY" or "failed WHY".
exec 2>&1 </dev/null
PATH=$PATH:/usr/sbin:/sbin:/usr/local/sbin

has() { command -v "$1" >/dev/null; }

end() {
    printf '\n%s %s\n' "$1" "$2"
    exit 0
}

install_one() { # MANAGER NAME...
    manager=$1
    shift
    tried=
    for name; do
        "${manager}_has" "$name" >/dev/null 2>&1 && continue
        echo "+ $manager: $name"
        "${manager}_install" "$name" && "${manager}_has" "$name" >/dev/null && end installed "$name"
        tried="$tried $name"
    done
    [ -n "$tried" ] || end skipped "It has each of these already: $*."
    end failed "$manager installed none of:$tried."
}

apt_has() { dpkg-query -W -f '${Status}\n' "$1" | grep -q ' installed$'; }
apt_install() {
    # On a copy of the sources in which none is exempt from signatures.
    copy=$(mktemp -d) && mkdir "$copy/sources.list.d" || return
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
        [ ! -f "$file" ] || sed -e 's/trusted=[A-Za-z]*/lang=none/' -e '/^[Tt]rusted:/d' "$file" >"$copy/${file#/etc/apt/}"
    done
    DEBIAN_FRONTEND=noninteractive apt-get -q -y --no-install-recommends -o DPkg::Lock::Timeout=300 \
        -o APT::Get::AllowUnauthenticated=false -o APT::Get::force-yes=false \
        -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
        -o "Dir::Etc::sourcelist=$copy/sources.list" -o "Dir::Etc::sourceparts=$copy/sources.list.d" install "$1"
    status=$?
    rm -r "$copy"
    return "$status"
}

dnf_has() { rpm -q "$1"; }
dnf_install() { dnf -y --setopt=gpgcheck=1 '--setopt=*.gpgcheck=1' --setopt=install_weak_deps=0 install "$1"; }

yum_has() { rpm -q "$1"; }
yum_install() { yum -y --setopt=gpgcheck=1 '--setopt=*.gpgcheck=1' install "$1"; }

apk_has() { apk info -e "$1"; }
apk_install() { apk add "$1"; }

opkg_has() { opkg list-installed | grep -q "^$1 - "; }
opkg_install() { opkg install "$1"; }

pkg_has() { pkg info -e "$1"; }
pkg_install() { ASSUME_ALWAYS_YES=yes pkg install "$1"; }

# A source that fails need not keep the others from serving the package, so no refresh has to succeed.
if has apt-get && apt-get update --print-uris | grep -q "^'"; then
    apt-get -q update
    install_one apt hello tree ed
elif grep -qs '^ *\[' /etc/yum.repos.d/*.repo && has dnf; then
    install_one dnf tree dos2unix ed
elif grep -qs '^ *\[' /etc/yum.repos.d/*.repo && has yum; then
    install_one yum tree dos2unix ed
elif has apk && grep -qs '^ *[^# ]' /etc/apk/repositories /etc/apk/repositories.d/*.list; then
    ! grep -qs '^ *allow-untrusted' /etc/apk/config || end failed "apk is set to allow untrusted packages."
    apk update
    install_one apk tree ethtool nano
elif has opkg && grep -qs '^ *src' /etc/opkg.conf /etc/opkg/*.conf; then
    grep -qsE '^ *option +check_signature( +[^0 ].*)? *$' /etc/opkg.conf /etc/opkg/*.conf ||
        end failed "opkg is not set to check signatures."
    opkg update
    install_one opkg tree ethtool nano
elif has pkg && [ "$(uname -s)" = FreeBSD ]; then
    unsigned=$(ASSUME_ALWAYS_YES=yes pkg -vv | awk '
        /^Repositories:/ { within = 1 }
        within && /: *\{ *$/ { name = $1; enabled = signed = 0 }
        /^ *enabled *: *yes/ { enabled = 1 }
        /^ *signature_type *: *"(FINGERPRINTS|PUBKEY)"/ { signed = 1 }
        within && /^ *\} *$/ && enabled && !signed { sub(/:$/, "", name); print name; exit }')
    [ -z "$unsigned" ] || end failed "pkg is not set to check the signatures of $unsigned."
    ASSUME_ALWAYS_YES=yes pkg update
    install_one pkg tree nano iperf3
fi
end skipped "It has no package sources for apt, dnf, yum, apk, opkg or pkg."
