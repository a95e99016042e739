# Reports which process changes and opens which file. `_watch/events.py` describes the lines.
# Usage: perl watcher.pl [--port DEVICE | --container PID UPPER_FOLDER]
# It needs only perl-base, writes no file, and keeps nothing open that would hinder an unmount.
use strict;
use warnings;
use POSIX ();

my ($mode, @arguments) = (@ARGV, '');
my ($init, $upper) = $mode eq '--container' ? @arguments : (1, '');
my $root = $upper ? "/proc/$init/root" : '';
my %SYSCALLS = (x86_64 => [300, 301, 304, 137], aarch64 => [262, 263, 265, 43]);
my ($SYS_INIT, $SYS_MARK, $SYS_OPEN_HANDLE, $SYS_STATFS) = @{ $SYSCALLS{ (POSIX::uname)[4] } // [] };
my ($MODIFY, $ATTRIB, $OPEN, $MOVED_FROM, $MOVED_TO, $CREATE, $DELETE) = (2, 4, 0x20, 0x40, 0x80, 0x100, 0x200);
my ($EXEC, $OVERFLOW, $ON_FOLDER) = (0x1000, 0x4000, 0x40000000);
my $CHANGES = $MODIFY | $ATTRIB | $MOVED_FROM | $MOVED_TO | $CREATE | $DELETE;
my ($WHOLE_FILE_SYSTEM, $IGNORE, $EVEN_IF_MODIFIED, $AT_CWD, $O_PATH) = (0x101, 0x21, 0x40, -100, 0x200000);
my ($PAUSE, $MOST_QUEUED, $FIONREAD) = (0.05, 24 * 500_000, 0x541B);
my $STORED = qr/^(?:ext[234]|xfs|btrfs|f2fs|zfs|tmpfs)$/;
# Only a program that reads everything reads these, so each open of one is reported.
my $CANARY = qr{^/etc/(?:issue\.net|skel/\.bash_logout|skel/\.profile)$|^/usr/share/doc/(?:base-files|bash)/};

my ($in, $out, $lines, $ending) = (\*STDIN, \*STDOUT, '', 0);
my (%parent, %manager, @exited, %mount_of, %folder_of);

sub escaped { $_[0] =~ s/([%\x00-\x1f])/sprintf '%%%02x', ord $1/ger }
sub slurp { open my $file, '<', $_[0] or return ''; local $/; <$file> // '' }

sub flush {
    substr $lines, 0, syswrite($out, $lines) // ($! == POSIX::EINTR ? 0 : exit), '' while length $lines;
}

sub give_up { $lines .= "! @_\n"; flush(); exit }

sub order {
    my $line = '';
    sysread $in, $line, 1, length $line or return 'end' until $line =~ /\n/;
    return $line;
}

sub group {
    # Close on exec, do not block, and drop neither events nor marks.
    my $descriptor = syscall $SYS_INIT, 0x33 | $_[0], POSIX::O_NONBLOCK;
    $descriptor >= 0 or give_up("the kernel refuses fanotify: $!");
    open my $handle, '<&=', $descriptor or give_up("$!");
    return $handle;
}

sub mark { my ($group, $flags, $mask, $path) = @_; !syscall $SYS_MARK, fileno $group, $flags, $mask, $AT_CWD, $path }

if ($mode eq '--port') {
    sysopen my $port, $arguments[0], POSIX::O_RDWR or exit;
    $in = $out = $port;
}
$lines = "\nH " . time . "\n";
flush();
my ($since) = order() =~ /^go (\d+)/ or exit;
$SYS_INIT or give_up('the watcher does not know this processor');

# Forks are followed through the process connector, since a short-lived writer is gone before /proc can be asked.
socket my $processes, 16, 2 | POSIX::O_NONBLOCK, 11 or give_up("the kernel has no process connector: $!");
setsockopt $processes, 1, 33, 64 << 20;
bind $processes, pack 'S x2 L L', 16, 0, 1 or give_up("the kernel refuses process events: $!");
send $processes, pack('L S S L L  L L L L S S  L', 40, 3, 0, 0, 0, 1, 1, 0, 0, 4, 0, 1), 0 or give_up("$!");

# An overlay gives its events only with descriptors, which tell of no rename or deletion. Its upper folder does.
my $by_name = group(0xc00);
my $by_descriptor = $upper && group(0);

sub watch_by_name {
    my ($path, $mask) = @_;
    mark($by_name, $WHOLE_FILE_SYSTEM, $mask | $ON_FOLDER, $path) or return;
    my $facts = "\0" x 256;
    return !syscall($SYS_STATFS, $path, $facts) && ($mount_of{ substr $facts, 56, 8 } = $path);
}

open my $mounts, '<', "/proc/$init/mountinfo" or give_up("no list of mounts: $!");
my %mounted;

sub watch_mounts {
    my %seen;
    seek $mounts, 0, 0;
    while (<$mounts>) {
        my ($device, $point, $type) = /^\d+ \d+ (\S+) \/ (\S+) .* - (\S+)/ or next;
        $point =~ s/\\([0-7]{3})/chr oct $1/ge;
        next if $type !~ ($upper ? qr/^tmpfs$/ : $STORED) or $point =~ m{^/(?:dev$|sys/|proc/|run/(?:cred|systemd/))};
        # A mark goes with its file system, and the next one may have the same number, so each is marked again.
        next if $seen{$device}++ or !watch_by_name("$root$point", $CHANGES | $OPEN | $EXEC);
        $lines .= 'M ' . escaped($point) . "\n" if !$mounted{$point}++;
    }
}

if ($upper) {
    mark($by_descriptor, $WHOLE_FILE_SYSTEM, $OPEN | $EXEC | $MODIFY, "$root/") and watch_by_name($upper, $CHANGES)
        or give_up("the container's storage cannot be watched: $!");
    $lines .= "M /\n";
}
watch_mounts();
$upper or $mounted{'/'} or give_up('the root file system cannot be watched');

sub report_unit {
    my ($pid) = @_;
    my ($group) = slurp("/proc/$pid/cgroup") =~ /^(?:0:|\d+:name=systemd):(.*\.(?:service|scope))(?:\/|$)/m or return;
    $manager{$pid} = 1 if $group =~ m{/user@\d+\.service(?:/init\.scope)?$};
    $lines .= "U $pid " . escaped($group) . "\n";
}

sub adopt_running {
    my %children;
    opendir my $proc, '/proc' or give_up("no /proc: $!");
    for my $pid (grep { /^\d+$/ } readdir $proc) {
        push @{ $children{$1} }, $pid if slurp("/proc/$pid/stat") =~ /.*\) \S (\d+)/s;
    }
    my @pending = ([0, $init]);
    while (my ($older, $pid) = @{ shift @pending // [] }) {
        $parent{$pid} = $older;
        $lines .= "F $older $pid\n";
        report_unit($pid) if $older;
        push @pending, map { [$pid, $_] } @{ $children{$pid} // [] };
    }
}

sub follow_processes {
    while (1) {
        my $message;
        if (!defined recv $processes, $message, 256, 0) {
            return if $! != POSIX::ENOBUFS;
            give_up('process events came faster than they could be read');
        }
        my ($what, $thread, $pid, $new_thread, $child) = unpack 'x36 L x12 L4', $message;
        next if !exists $parent{$pid};
        if ($what == 1) {
            next if $new_thread != $child;
            $parent{$child} = $pid;
            $lines .= "F $pid $child\n";
        } elsif ($what == 2) {
            $lines .= "X $pid\n";
            report_unit($pid) if $manager{ $parent{$pid} };
        } elsif ($what == 0x200) {
            $lines .= "L $pid $1\n" if substr($message, 60) =~ /^am:([\w.]+)\0/;
        } elsif ($what == 0x80000000 and $thread == $pid) {
            push @exited, $pid;
        }
    }
}

# Once a file that has not changed is known as such, the kernel keeps its further opens to itself.
sub is_old {
    my ($group, $path, $where) = @_;
    return 0 if $path =~ $CANARY;
    my $changed = (lstat $where)[10] // return 0;
    return $changed < $since && (mark($group, $IGNORE | 4, $OPEN, $where) || 1);
}

sub folder {
    my ($identity) = @_;
    sysopen my $mount, $mount_of{ substr $identity, 0, 8 } // return, POSIX::O_RDONLY or return;
    my $descriptor = syscall $SYS_OPEN_HANDLE, fileno $mount, (my $handle = substr $identity, 8), $O_PATH;
    return if $descriptor < 0;
    my $path = readlink "/proc/self/fd/$descriptor";
    POSIX::close($descriptor);
    return $path =~ s{/$| \(deleted\)$}{}r;
}

sub report_named {
    my ($events) = @_;
    for (my $at = 0; $at < length $events;) {
        my ($size, $mask, $pid, $handle_size) = unpack "\@$at L x4 L x8 l x12 L", $events;
        my $record = $at + 28;
        $at += $size;
        give_up('file events came faster than they could be read') if $mask & $OVERFLOW;
        if ($mask & $ON_FOLDER) {
            %folder_of = () if $mask & ($MOVED_FROM | $DELETE) or keys %folder_of > 10_000;
            next if !($mask & $CHANGES);
        }
        next if !exists $parent{$pid} or $pid == $$;
        my ($identity, $name) = unpack "\@$record a" . (16 + $handle_size) . ' Z*', $events;
        my $path = ($folder_of{$identity} //= folder($identity)) // next;
        $path .= "/$name" if $name ne '.';
        my $where = "$root$path";
        if ($upper and $mount_of{ substr $identity, 0, 8 } eq $upper) {
            next if rindex($path, "$upper/", 0) < 0;
            ($where, $path) = ($path, substr $path, length $upper);
        }
        next if $mask == $OPEN and is_old($by_name, $path, $where);
        $mask &= ~($DELETE | $MOVED_FROM) if $mask & ($DELETE | $MOVED_FROM) and lstat $where and $mask |= $MODIFY;
        $lines .= "$mask $pid " . escaped($path) . "\n";
        next if !($mask & ($ATTRIB | $MOVED_TO | $CREATE)) or $path !~ m{^/(?:etc|srv|var/(?:lib|log|spool))/};
        $lines .= "P $pid " . ($_ & 07777) . ' ' . escaped($path) . "\n" for (lstat $where)[2] // ();
    }
}

sub report_opened {
    my ($events) = @_;
    for (my $at = 0; $at < length $events; $at += 24) {
        my ($mask, $descriptor, $pid) = unpack "\@$at x8 L x4 l l", $events;
        give_up('file events came faster than they could be read') if $mask & $OVERFLOW;
        next if $descriptor < 0;
        my $link = "/proc/self/fd/$descriptor";
        my ($path, $inode, $changed) = (readlink $link, (stat $link)[1, 10]);
        if (!-f _) {
            # The kernel opens the file for each event, and a pipe would notice.
            mark($by_descriptor, $IGNORE | $EVEN_IF_MODIFIED, $OPEN | $MODIFY, $link);
        } elsif ($mask == $OPEN and $changed < $since and $path !~ $CANARY) {
            mark($by_descriptor, $IGNORE, $OPEN, $link);
        } elsif (exists $parent{$pid} and $path !~ / \(deleted\)$/) {
            # A sandbox has paths of its own, and those are cut short once it is gone.
            $path = "#$inode" if ((stat "$root$path")[1] // 0) != $inode and !($mask & $EXEC);
            $lines .= "$mask $pid " . escaped($path) . "\n";
        }
        POSIX::close($descriptor);
    }
}

sub take {
    my ($group, $most) = @_;
    my $queued = pack 'i', 0;
    ioctl $group, $FIONREAD, $queued;
    $queued = unpack 'i', $queued or return '';
    give_up('file events came faster than they could be read') if $queued > $MOST_QUEUED;
    # A failed read has used up an event whose file could not be opened.
    my $events;
    return sysread($group, $events, $most) ? $events : take(@_);
}

# A fork is reported before what the child did, and a program before what it changed. Returns whether more may wait.
sub catch_up {
    my @gone = splice @exited;
    my ($named, $opened) = (take($by_name, 1 << 16), '');
    for (1 .. 64) {
        $opened = $upper && take($by_descriptor, 1 << 13);
        follow_processes();
        length $opened ? report_opened($opened) : last;
    }
    report_named($named);
    my $behind = length $opened || length $named > 60_000;
    if ($behind) {
        unshift @exited, @gone;
    } else {
        delete @parent{@gone};
        delete @manager{@gone};
        $lines .= "E @gone\n" if @gone;
    }
    flush();
    return $behind;
}

# Init's signal is the end of a shutdown. Anybody else's leaves the record short, and the controller must know.
POSIX::sigaction(POSIX::SIGTERM,
    POSIX::SigAction->new(sub { $ending = $_[1]{pid} == 1 ? 1 : 2 }, POSIX::SigSet->new, POSIX::SA_SIGINFO));
$SIG{HUP} = 'IGNORE';
$0 = 'aftermath-watcher';
if ($mode eq '--port') {
    POSIX::_exit(0) if fork // give_up("cannot fork: $!");
    POSIX::setsid();
    open $_, '+<', '/dev/null' for \*STDIN, \*STDOUT, \*STDERR;
    chdir '/';
}
setpriority 0, 0, -10;
$manager{$init} = 1;
adopt_running();
$lines .= 'R ' . ($upper ? 0 : $$) . "\n";

my $due = 0;
until ($ending) {
    my ($readable, $remounted) = ('', '');
    vec($readable, fileno $_, 1) = 1 for $in, $processes;
    vec($remounted, fileno $mounts, 1) = 1;
    # File events wait for the pause, so that the kernel can merge them. A unit must be asked for while its process lives.
    (my $found, $due) = select $readable, undef, $remounted, $due;
    next if $found < 0;
    follow_processes();
    watch_mounts() if vec $remounted, fileno $mounts, 1;
    if (vec $readable, fileno $in, 1) {
        my $order = order();
        for (1 .. 1000) { catch_up() or last }
        $ending = 1 if $order !~ /^sync/;
        $lines .= "S\n";
        flush();
    } elsif ($due <= 0) {
        $due = catch_up() ? 0 : $PAUSE;
    }
}
give_up('it was killed') if $ending == 2;
for (1 .. 1000) { catch_up() or last }
