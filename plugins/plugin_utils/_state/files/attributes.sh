# shellcheck shell=sh disable=SC2010,SC2016,SC2154
# Attributes beyond the mode. Each function prints only the files that have some.

flags() { lsattr -d "$@" 2>/dev/null | grep -v '^[^ia ]* /'; true; }

capabilities() { getcap "$@" 2>/dev/null; true; }

acls() { getfacl -n -p -s -E "$@" 2>/dev/null; true; }

acl_marks() { ls -ldn "$@" 2>/dev/null | grep -v '^[-a-zA-Z]*[ .]'; true; }

labels() { ls -dZ "$@" 2>/dev/null; true; }

# Both take a list of attributes, then files, and print `attribute hex path` and a NUL for each that is set.
# Perl has no getxattr of its own, so it serves only where the system call's number is certain.
with_perl() {
    perl -e 'use Config; use Fcntl;
        my ($machine) = $Config{archname} =~ /^(\w+)-linux/;
        my $call = {x86_64 => 192, aarch64 => 9}->{$machine};
        exit 1 unless $call && length(pack "p", "") == 8;
        my @names = split " ", shift;
        my $value = "\0" x 65536;
        for my $path (@ARGV) { for my $name (@names) {
            if ($name ne "flags") {
                my $size = syscall $call, "$path", "$name", $value, 65536;
                print "$name ", unpack("H*", substr $value, 0, $size), " $path\0" if $size > 0;
            } elsif (sysopen my $file, $path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW) {
                my $flags = pack "Q", 0;
                next unless (-f $file || -d _) && ioctl $file, 0x80086601, $flags;
                printf "flags %02x %s\0", ord($flags), $path if ord($flags) & 48;
            }
        } }' "$@"
}

with_python() {
    python3 -BIS -c 'import array, fcntl, os, sys
def read(name, path):
    if name != "flags":
        return os.getxattr(path, name, follow_symlinks=False)
    flags, file = array.array("i", [0, 0]), os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    try:
        direction = 0x40000000 if os.uname()[4].startswith(("ppc", "mips", "sparc")) else 0x80000000
        fcntl.ioctl(file, direction | array.array("l").itemsize << 16 | 0x6601, flags)
    finally:
        os.close(file)
    return bytes([flags[0] & 48]).strip(b"\0")
for path in map(os.fsencode, sys.argv[2:]):
    for name in sys.argv[1].split():
        try:
            value = read(name, path)
        except OSError:
            continue
        if value:
            sys.stdout.buffer.write(("%s %s " % (name, value.hex())).encode() + path + b"\0")' "$@"
}

lacking=
if [ -z "$has_freebsd" ]; then
    have lsattr || lacking=flags
    have getcap || lacking="$lacking security.capability"
    have getfacl || lacking="$lacking system.posix_acl_access system.posix_acl_default"
fi

raw() { { have perl && with_perl "$lacking" "$@"; } || { have python3 && with_python "$lacking" "$@"; }; }

# attributes NUMBER FILE...
attributes() {
    number=$1
    shift
    [ -e /sys/fs/selinux/enforce ] && ask "label.$number" labels "$@"
    if [ -z "$has_freebsd" ]; then
        have lsattr && ask "flags.$number" flags "$@"
        have getcap && ask "capabilities.$number" capabilities "$@"
        have getfacl && ask "acl.$number" acls "$@"
        [ -n "$lacking" ] || return 0
        ask "raw.$number" raw "$@"
        [ "$status" != 0 ] && ! have getfacl || return 0
    fi
    ask "marks.$number" acl_marks "$@"
}
