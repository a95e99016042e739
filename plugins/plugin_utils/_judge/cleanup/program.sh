# shellcheck shell=sh
# Sets things aside on a node, and puts them back. Calls follow: `begin`, then `step` or `put_back`, then `finish`.
# A batch is a folder of the quarantine. It has a manifest, and for each step a folder with what it takes to undo it.
# Each step looks at what is so now, and records before it acts. So it can be repeated, also after an interruption.

LC_ALL=C
PATH=/usr/sbin:/usr/bin:/sbin:/bin:/usr/local/sbin:/usr/local/bin
DEBIAN_FRONTEND=noninteractive
export LC_ALL PATH DEBIAN_FRONTEND
unset CDPATH
NOTHING=70 REFUSED=71

# begin QUARANTINE BATCH MODE. The mode `check` changes nothing, and `force` does not mind files that have changed.
begin() {
    quarantine=$1 batch=$1/$2 mode=$3 status=0 changed=
    cd / || exit 2
    case $2 in '' | *[!0-9A-Za-z-]*) give_up "A batch's name has only letters, digits and hyphens." ;; esac
    [ "$(id -u)" = 0 ] || give_up "This needs root; use become."
    if present "$quarantine" && [ -z "$(find "$quarantine" -prune -type d -user 0 -perm 700)" ]; then
        give_up "$quarantine must be a folder of root's with the mode 0700."
    fi
}

finish() {
    if [ "$mode" != check ]; then
        if [ -n "$changed" ] && [ -d /run/systemd/system ]; then systemctl daemon-reload </dev/null || status=1; fi
        if [ -d "$batch" ] && [ ! -s "$batch/manifest" ]; then
            rm -f "$batch/manifest"
            rmdir "$batch" "$quarantine" 2>/dev/null
        fi
    fi
    exit "$status"
}

# step NAME TITLE ARGUMENT...: a name begins with the kind of step.
step() {
    name=$1 title=$2
    shift 2
    attempt "aside_${name%%-*}" "$@"
}

# The latest comes back first.
put_back() {
    if [ ! -f "$batch/manifest" ]; then
        for other in "$quarantine"/*/manifest; do
            other=${other%/*}
            [ ! -d "$other" ] || echo "ok - The quarantine holds another batch: ${other##*/}"
        done
        return
    fi
    while read -r name title; do
        [ -n "$name" ] || continue
        title="Undo: $title"
        attempt "back_${name%%-*}"
        case $mode,$word in check,*) ;; *,changed | *,ok) forget ;; esac
    done <<END
$(awk '{ line[NR] = $0 } END { while (NR) print line[NR--] }' "$batch/manifest")
END
}

attempt() {
    item=$batch/$name
    # `set -e` holds only as long as this is no part of a condition.
    said=$(set -e; exec </dev/null 2>&1; "$@")
    case $? in
    0) word=changed said='' changed=yes ;;
    "$NOTHING") word=ok ;;
    "$REFUSED") word=refused status=1 ;;
    *) word=failed status=1 ;;
    esac
    said=$(printf %s "$said" | tail -n 4 | tr -c ' -~' ' ')
    printf '%s %s %s\n' "$word" "$name" "$title${said:+ ($said)}"
}

give_up() { echo "failed - $1"; exit 2; }
nothing() { echo "$1"; exit "$NOTHING"; }
refuse() { echo "$1"; exit "$REFUSED"; }
present() { [ -e "$1" ] || [ -L "$1" ]; }

# Whatever follows this changes the node.
act() { [ "$mode" != check ] || exit 0; }

record() {
    act
    (
        umask 077
        mkdir -p "$item"
        grep -qs "^$name " "$batch/manifest" || printf '%s %s\n' "$name" "$title" >>"$batch/manifest"
    )
}

note() { printf '%s\n' "$2" >"$item/$1"; }

forget() {
    rm -rf "$item"
    sed "/^$name /d" "$batch/manifest" >"$batch/manifest.new" && mv "$batch/manifest.new" "$batch/manifest"
}

# Files

# enter PATH [FOLDERS]: go to the folder that holds PATH, never through a link, and set $file to its name there.
# PATH is spelt for printf's %b. FOLDERS has mode:uid:gid for each folder on the way, to make those that are gone.
enter() {
    rest=$(printf '%b.' "${1#/}")
    rest=${rest%.} folders=${2-} here=
    while [ "${rest#*/}" != "$rest" ]; do
        part=${rest%%/*} rest=${rest#*/} like=${folders%% *} folders=${folders#* } made=
        here=$here/$part
        if ! present "./$part"; then
            [ -n "$like" ] || nothing "it is not there"
            act
            mkdir -m 700 "./$part"
            made=yes
        fi
        cd -P "./$part"
        [ "$PWD" = "$here" ] || refuse "a folder above it is now a link"
        if [ -n "$made" ]; then
            chown "${like#*:}" .
            chmod "${like%%:*}" .
        fi
    done
    file=./$rest kept=$item/content/$rest
}

# as_judged COUNT CTIME: any change to a tree moves a ctime in it, and nobody can set one.
as_judged() {
    if [ "$(uname)" = FreeBSD ]; then set -- "$1" "$2" -f %Fc; else set -- "$1" "$2" -c %.9Z; fi
    find "$file" -xdev -exec stat "$3" "$4" {} + | awk -v count="$1" -v judged="$2" '
        $1 + 0 > newest { newest = $1 + 0 }
        END {
            if (judged == int(judged) || newest == int(newest)) { judged = int(judged); newest = int(newest) }
            exit !(NR == count && newest - judged < 0.00001 && judged - newest < 0.00001)
        }'
}

require_as_judged() {
    if [ "$mode" != force ] || present "$kept"; then
        as_judged "$1" "$2" || refuse "it has changed since the verdict"
    fi
}

# A copy that an interruption left goes, since the original is as it was.
make_room() {
    rm -rf "$item/content" "$item/new"
    mkdir "$item/content"
}

# aside_file PATH COUNT CTIME FOLDERS
aside_file() {
    enter "$1"
    present "$file" || nothing "it is not there"
    require_as_judged "$2" "$3"
    record
    note path "$1"
    note folders "$4"
    make_room
    mv "$file" "$item/content/" && return
    if as_judged "$2" "$3"; then forget; fi
    return 1
}

back_file() {
    [ -n "$(ls -A "$item/content" 2>/dev/null)" ] || nothing "it was never moved"
    enter "$(cat "$item/path")" "$(cat "$item/folders")"
    if present "$file"; then refuse "something else is there now; it stays in $item"; fi
    act
    mv -n "$kept" .
    if present "$kept"; then refuse "something else is there now; it stays in $item"; fi
}

is_as_written() { [ -f "$file" ] && [ ! -L "$file" ] && [ "$(cksum <"$file")" = "$(cat "$item/written")" ]; }

# aside_text PATH COUNT CTIME FOLDERS MODE OWNER TEXT
aside_text() {
    copy_to_rewrite "$@"
    printf %b "$7" >"$item/new/$file"
    chown "$6" "$item/new/$file"
    chmod "$5" "$item/new/$file"
    put_in_place "$@"
}

# aside_lines PATH COUNT CTIME FOLDERS LINES: each of LINES is a number, a space and the new text.
aside_lines() {
    copy_to_rewrite "$@"
    printf %b "$5" | awk 'NR == FNR { text[$1] = substr($0, length($1) + 2); next }
        { print (FNR in text) ? text[FNR] : $0 }' - "$kept" >"$item/new/$file"
    put_in_place "$@"
}

back_lines() { back_text; }

copy_to_rewrite() {
    enter "$1"
    if [ -f "$item/written" ] && is_as_written && ! as_judged "$2" "$3"; then nothing "it is done"; fi
    if [ ! -f "$file" ] || [ -L "$file" ]; then refuse "it has changed since the verdict"; fi
    require_as_judged "$2" "$3"
    record
    note path "$1"
    note folders "$4"
    make_room
    mkdir "$item/new"
    cp -a "$file" "$item/content/"
    cp -a "$file" "$item/new/"
}

put_in_place() {
    note written "$(cksum <"$item/new/$file")"
    if ! mv -f "$item/new/$file" .; then
        if as_judged "$2" "$3"; then forget; fi
        return 1
    fi
    rmdir "$item/new"
}

back_text() {
    [ -f "$item/written" ] || nothing "it was never changed"
    enter "$(cat "$item/path")" "$(cat "$item/folders")"
    present "$kept" || nothing "it is back"
    if present "$file" && ! is_as_written; then refuse "it was edited since; the earlier one stays in $item"; fi
    act
    mv -f "$kept" .
}

# Units and processes

is_active() {
    case $(systemctl is-active -- "$1") in active | activating | reloading) ;; *) return 1 ;; esac
}

# aside_stop UNIT. The links that enable it are set aside like other files.
aside_stop() {
    unit=$(printf %b "$1")
    is_active "$unit" || nothing "it does not run"
    record
    note unit "$unit"
    systemctl show -p Transient -- "$unit" >"$item/was"
    systemctl stop -- "$unit"
}

back_stop() {
    unit=$(cat "$item/unit")
    if is_active "$unit"; then nothing "it runs"; fi
    if grep -qx Transient=yes "$item/was"; then nothing "a transient unit cannot be started again"; fi
    act
    systemctl daemon-reload
    systemctl start -- "$unit"
}

# aside_start UNIT START ENABLE
aside_start() {
    unit=$(printf %b "$1") start=$2 enable=$3
    if is_active "$unit"; then start=; fi
    if systemctl -q is-enabled -- "$unit"; then enable=; fi
    [ -n "$start$enable" ] || nothing "it is back"
    record
    note unit "$unit"
    if [ -n "$enable" ]; then
        echo disabled >>"$item/was"
        systemctl enable -- "$unit"
    fi
    if [ -n "$start" ]; then
        echo stopped >>"$item/was"
        systemctl start -- "$unit"
    fi
}

back_start() {
    unit=$(cat "$item/unit")
    act
    if grep -qx stopped "$item/was"; then systemctl stop -- "$unit"; fi
    if grep -qx disabled "$item/was"; then systemctl disable -- "$unit"; fi
}

# A process id is used again, so the boot and the start time must be the same too.
runs() {
    [ "$(cat /proc/sys/kernel/random/boot_id)" = "$3" ] &&
        sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | cut -d ' ' -f 1,20 | grep -qx "[^Z] $2"
}

# aside_process PID START BOOT
aside_process() {
    runs "$@" || nothing "it does not run"
    record
    kill "$1"
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        runs "$@" || return 0
        sleep 1
    done
    echo "it still runs"
    return 1
}

back_process() { nothing "a process cannot be started again"; }

# Packages. None is removed before its file is in the quarantine, since a repository drops old versions.

dpkg_version() { dpkg-query -W -f '${Status} ${Version}\n' "$1" 2>/dev/null | sed -n 's/.* ok installed //p'; }

# aside_dpkg NAME=VERSION...
aside_dpkg() {
    names='' pins=''
    for pin; do
        version=$(dpkg_version "${pin%%=*}")
        [ -n "$version" ] || continue
        [ "$version" = "${pin#*=}" ] || refuse "${pin%%=*} has another version than at the verdict"
        names="$names ${pin%%=*}" pins="$pins $pin"
    done
    [ -n "$names" ] || nothing "it is not installed"
    # shellcheck disable=SC2086
    set -- $names
    dpkg --no-act --log=/dev/null --remove "$@" >/dev/null || refuse "dpkg would not remove it alone"
    [ -d "$item" ] || first=yes
    record
    mkdir -p "$item/packages"
    cd "$item/packages"
    for pin in $pins; do
        cached=/var/cache/apt/archives/$(echo "$pin" | sed 's/=/_/; s/:/%3a/')
        cp "$cached"_*.deb . 2>/dev/null || apt-get -qq -o APT::Sandbox::User=root download "$pin" || {
            [ -z "${first-}" ] || forget
            refuse "$pin cannot be fetched, so it could not be put back"
        }
    done
    apt-mark showauto "$@" >>"$item/automatic"
    dpkg --remove "$@"
}

back_dpkg() {
    set --
    for deb in "$item"/packages/*.deb; do
        if [ -f "$deb" ] && [ -z "$(dpkg_version "$(dpkg-deb -f "$deb" Package)")" ]; then set -- "$@" "$deb"; fi
    done
    [ $# -gt 0 ] || nothing "it is installed"
    act
    # One that needs another to be configured before it is unpacked gets in at the second go.
    dpkg --force-confold --install "$@" || dpkg --force-confold --install "$@"
    xargs -r apt-mark auto <"$item/automatic"
}

# aside_rpm NAME=VERSION...
aside_rpm() {
    names=
    for pin; do
        rpm -q --quiet "${pin%%=*}" || continue
        rpm -q --quiet "${pin%%=*}-${pin#*=}" || refuse "${pin%%=*} has another version than at the verdict"
        names="$names $(rpm -q "${pin%%=*}-${pin#*=}")"
    done
    [ -n "$names" ] || nothing "it is not installed"
    # shellcheck disable=SC2086
    set -- $names
    rpm --erase --test "$@" || refuse "rpm would not remove it alone"
    [ -d "$item" ] || first=yes
    record
    mkdir -p "$item/packages"
    for package; do
        if ! dnf -q download --destdir "$item/packages" "$package" || [ ! -f "$item/packages/$package.rpm" ]; then
            [ -z "${first-}" ] || forget
            refuse "$package cannot be fetched, so it could not be put back"
        fi
    done
    # rpm renames an edited configuration file when its package goes.
    rpm -q --configfiles "$@" | while read -r path; do present "$path.rpmsave" || echo "$path"; done >>"$item/edited"
    rpm --erase "$@"
}

back_rpm() {
    set --
    for package in "$item"/packages/*.rpm; do
        [ -f "$package" ] || continue
        rpm -q --quiet "$(rpm -qp --qf '%{NAME}' "$package")" || set -- "$@" "$package"
    done
    [ $# -gt 0 ] || nothing "it is installed"
    act
    rpm --install "$@"
    while read -r path; do
        if [ -f "$path.rpmsave" ]; then mv -f "$path.rpmsave" "$path"; fi
    done <"$item/edited"
}

# Accounts

entry() { wanted=$2 awk -F : '$1 == ENVIRON["wanted"]' "/etc/$1" 2>/dev/null || :; }
field() { cut -d : -f "$2" "$item/$1"; }

keep_entries() {
    account=$1
    shift
    for table; do (umask 077 && entry "$table" "$account" >"$item/$table"); done
}

# require_account TABLE NAME ID
require_account() {
    number=$(entry "$1" "$2" | cut -d : -f 3)
    [ -n "$number" ] || nothing "it is not there"
    [ "$number" = "$3" ] || refuse "it has another id than at the verdict"
}

# require_free TABLE: ends the step if the account is back, or if another has its name or id.
require_free() {
    number=$(getent "$1" "$(field "$1" 1)" | cut -d : -f 3)
    [ "$number" != "$(field "$1" 3)" ] || nothing "it is there"
    if [ -n "$number" ] || getent "$1" "$(field "$1" 3)" >/dev/null; then refuse "another has its name or id now"; fi
}

add_group() {
    groupadd -g "$(field group 3)" -- "$(field group 1)"
    [ -z "$(field group 4)" ] || gpasswd -M "$(field group 4)" -- "$(field group 1)"
    case $(field gshadow 2) in '' | '!') ;; *) field gshadow 1,2 | chgpasswd -e ;; esac
    [ -z "$(field gshadow 3)" ] || gpasswd -A "$(field gshadow 3)" -- "$(field group 1)"
}

# aside_user NAME UID. userdel takes the user's own group along, and refuses while the user has a process.
aside_user() {
    user=$(printf %b "$1")
    require_account passwd "$user" "$2"
    record
    keep_entries "$user" passwd shadow group gshadow subuid subgid
    wanted=$user awk -F : 'index("," $4 ",", "," ENVIRON["wanted"] ",") { print $1 }' /etc/group >"$item/groups"
    userdel -- "$user"
}

back_user() {
    [ -f "$item/groups" ] || nothing "it was never removed"
    require_free passwd
    user=$(field passwd 1)
    act
    if [ -s "$item/group" ] && [ -z "$(entry group "$user")" ]; then add_group; fi
    # As a system account it gets no new subordinate ids and no mail box.
    useradd -r -M -N -u "$(field passwd 3)" -g "$(field passwd 4)" -c "$(field passwd 5)" -d "$(field passwd 6)" \
        -s "$(field passwd 7)" -G "$(paste -s -d , "$item/groups")" -- "$user"
    if IFS=: read -r _ _ last least most warning inactive expiry _ <"$item/shadow"; then
        field shadow 1,2 | chpasswd -e
        chage -d "${last:--1}" -m "${least:--1}" -M "${most:--1}" -W "${warning:--1}" -I "${inactive:--1}" \
            -E "${expiry:--1}" -- "$user"
    fi
    for table in subuid subgid; do
        while IFS=: read -r _ from count; do
            usermod "--add-${table}s" "$from-$((from + count - 1))" -- "$user"
        done <"$item/$table"
    done
}

# aside_member USER GROUP
aside_member() {
    user=$(printf %b "$1") group=$(printf %b "$2")
    id -Gn -- "$user" 2>/dev/null | tr ' ' '\n' | grep -qxF -- "$group" || nothing "it is no member"
    record
    note user "$user"
    note group "$group"
    gpasswd -d "$user" -- "$group"
}

back_member() {
    [ -f "$item/group" ] || nothing "it never left"
    act
    gpasswd -a "$(cat "$item/user")" -- "$(cat "$item/group")"
}

# aside_group NAME GID
aside_group() {
    group=$(printf %b "$1")
    require_account group "$group" "$2"
    record
    keep_entries "$group" group gshadow
    groupdel -- "$group"
}

back_group() {
    [ -f "$item/gshadow" ] || nothing "it was never removed"
    require_free group
    act
    add_group
}
