# The guest's end of the control channel; wire.py describes the frames. Usage: perl daemon.pl DEVICE_OR_SOCKET
# It needs only perl-base, which Debian cannot remove, and writes no file.
use strict;
use warnings;
use POSIX ();
use Fcntl qw(FD_CLOEXEC F_SETFD F_SETFL O_NONBLOCK O_RDWR);

my $MAGIC = "\xff\x00aftermath\x00\xfe\x01";
my $GREETING_SIZE = length($MAGIC) + 8;
my ($HEADER_SIZE, $MAX_PAYLOAD, $WINDOW) = (9, 128 * 1024, 1024 * 1024);
my ($SYS_PRCTL, $PR_SET_NAME) = (157, 15);
my ($SYS_SIGNALFD, $FIONREAD, $F_SETPIPE_SZ) = (282, 0x541B, 1031);

my %commands;    # By number: pid, pipes, unwritten stdin, credit for output, and the status once it has exited.
my %orphans;     # Pipes that background jobs still hold. They are read and discarded, so that no job dies of SIGPIPE.
my ($inbox, $greeted, $init_shows_idleness, $label) = ('', 0, 0, '');

my ($port, $AF_UNIX, $SOCK_STREAM) = (undef, 1, 1);
if (-S $ARGV[0]) {
    socket $port, $AF_UNIX, $SOCK_STREAM, 0 or die "socket: $!\n";
    connect $port, pack 'S Z108', $AF_UNIX, $ARGV[0] or die "cannot connect to $ARGV[0]: $!\n";
} else {
    sysopen $port, $ARGV[0], O_RDWR or die "cannot open $ARGV[0]: $!\n";
}
$0 = 'aftermath-channel';
%ENV = (
    HOME => '/root', USER => 'root', LOGNAME => 'root', SHELL => '/bin/bash', LANG => 'C.UTF-8',
    PATH => '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin',
);
umask 022;

# Signals arrive through a descriptor, so none is lost just before select().
my @SIGNALS = (POSIX::SIGCHLD, POSIX::SIGTERM, POSIX::SIGPIPE);
my $blocked = POSIX::SigSet->new(@SIGNALS);
POSIX::sigprocmask(POSIX::SIG_BLOCK, $blocked);
my $mask = 0;
$mask |= 1 << ($_ - 1) for @SIGNALS;
$mask = pack 'Q', $mask;
open my $signals, '<&=', syscall($SYS_SIGNALFD, -1, $mask, 8) or die "signalfd: $!\n";
fcntl $signals, F_SETFL, O_NONBLOCK;
fcntl $signals, F_SETFD, FD_CLOEXEC;

sub slurp {
    sysopen my $file, $_[0], 0 or return '';
    sysread $file, my $content, 4096;
    return $content // '';
}

sub transmit {
    my ($data, $sent) = ($_[0], 0);
    $sent += syswrite($port, $data, length($data) - $sent, $sent) // die "write: $!\n" while $sent < length $data;
}

sub send_frame { transmit(pack 'a N N/a*', @_) }

sub become_command {
    my ($kind, $text, @standard) = @_;
    # The kernel tells a watcher of each new name.
    syscall $SYS_PRCTL, $PR_SET_NAME, (my $name = "am:$label") if length $label;
    POSIX::setsid();
    POSIX::dup2(fileno $standard[$_], $_) for 0 .. 2;
    POSIX::sigprocmask(POSIX::SIG_UNBLOCK, $blocked);
    if (sysopen my $score, '/proc/self/oom_score_adj', O_RDWR) { syswrite $score, '0' }
    chdir '/root' or chdir '/';
    if ($kind eq 'P') {
        # No exec will close the daemon's descriptors, among them the far end of this command's own stdin.
        opendir my $descriptors, '/proc/self/fd';
        POSIX::close($_) for grep { /^\d+$/ and $_ > 2 and $_ != fileno $descriptors } readdir $descriptors;
        eval "$text; 1" and POSIX::_exit(0);
        syswrite STDERR, $@;
        POSIX::_exit(1);
    }
    no warnings 'exec';
    exec {"/bin/$_"} $_, '-c', '--', $text for qw(bash sh);
    syswrite STDERR, "cannot start a shell: $!\n";
    POSIX::_exit(127);
}

sub start {
    my ($kind, $number, $text) = @_;
    my $piped = pipe(my $child_in, my $in) && pipe(my $out, my $child_out) && pipe(my $err, my $child_err);
    my $pid = $piped ? fork : undef;
    if (!defined $pid) {
        send_frame('E', $number, "cannot start a process: $!\n");
        return send_frame('X', $number, pack 'N', 126);
    }
    become_command($kind, $text, $child_in, $child_out, $child_err) if !$pid;
    $label = '';
    fcntl $_, F_SETFL, O_NONBLOCK for $in, $out, $err;
    $commands{$number} = { pid => $pid, in => $in, O => $out, E => $err, stdin => '', credit => $WINDOW };
}

sub kill_command {
    my ($command) = @_;
    abandon_output($command);
    return if defined $command->{status};
    # The second target covers a child that has not yet made its own session.
    kill 'KILL', -$command->{pid}, $command->{pid};
    # `timeout` and job control make further groups within the session.
    for (1 .. 10) {
        my @groups = groups_in_session($command->{pid}) or last;
        kill 'KILL', map { -$_ } @groups;
    }
}

sub groups_in_session {
    my ($session) = @_;
    opendir my $proc, '/proc' or return;
    my @states = map { slurp("/proc/$_/stat") } grep { /^\d+$/ } readdir $proc;
    return grep { $_ != $session } map { /.*\) [^Z] \d+ (\d+) $session /s } @states;
}

sub abandon_output {
    my ($command) = @_;
    $orphans{ fileno $_ } = $_ for grep { $_ } delete @$command{qw(O E)};
}

sub greet {
    kill_command($_) for values %commands;
    %commands = ();
    transmit(substr($inbox, 0, $GREETING_SIZE, '') . pack 'a N N/a*', 'B', 0, slurp('/proc/sys/kernel/random/boot_id'));
    $greeted = 1;
}

sub obey {
    my ($kind, $number, $payload) = @_;
    return send_frame('?', 0, '') if $kind eq '?';
    return $label = $payload if $kind eq 'L';
    return start($kind, $number, $payload) if $kind eq 'S' or $kind eq 'P';
    my $command = $commands{$number} or return;
    if    ($kind eq 'I') { $command->{stdin} .= $payload }
    elsif ($kind eq 'C') { $command->{closing} = 1 }
    elsif ($kind eq 'A') { $command->{credit} += unpack 'N', $payload }
    elsif ($kind eq 'K') { kill_command($command) }
}

sub receive {
    # The port reads as ended while nobody is attached to its far side.
    sysread $port, $inbox, $MAX_PAYLOAD, length $inbox or return select undef, undef, undef, 0.05;
    while (length($inbox) >= $HEADER_SIZE) {
        if (!$greeted or ord($inbox) == ord($MAGIC)) {
            my $start = index $inbox, $MAGIC;
            if ($start < 0) {
                substr $inbox, 0, -length($MAGIC), '' if length($inbox) > $GREETING_SIZE;
                return;
            }
            substr $inbox, 0, $start, '';
            return if length($inbox) < $GREETING_SIZE;
            greet();
            next;
        }
        my ($kind, $number, $length) = unpack 'a N N', $inbox;
        return if length($inbox) < $HEADER_SIZE + $length;
        obey($kind, $number, substr substr($inbox, 0, $HEADER_SIZE + $length, ''), $HEADER_SIZE);
    }
}

sub feed {
    my ($number, $command) = @_;
    if (length $command->{stdin}) {
        my $count = $command->{in} ? syswrite $command->{in}, $command->{stdin} : undef;
        if (!defined $count) {
            return if $command->{in} and $! == POSIX::EAGAIN;
            delete $command->{in};
            $count = length $command->{stdin};
        }
        substr $command->{stdin}, 0, $count, '';
        send_frame('A', $number, pack 'N', $count);
    }
    delete $command->{in} if $command->{closing} and !length $command->{stdin};
}

# Once a command has exited, only what its pipes held at that moment is still its output.
sub forward {
    my ($number, $command, $stream) = @_;
    my $left = $command->{left};
    my ($size) = sort { $a <=> $b } $MAX_PAYLOAD, $command->{credit}, $left ? $left->{$stream} : ();
    return if !$size;
    my $count = sysread($command->{$stream}, my $data, $size) // return;
    return delete $command->{$stream} if !$count;
    $command->{credit} -= $count;
    $left->{$stream} -= $count if $left;
    fcntl $command->{$stream}, $F_SETPIPE_SZ, $WINDOW if $count == 65536;
    send_frame($stream, $number, $data);
}

sub reap {
    while ((my $pid = waitpid -1, POSIX::WNOHANG) > 0) {
        my ($command) = grep { $_->{pid} == $pid } values %commands or next;
        $command->{status} = $? & 127 ? 128 + ($? & 127) : $? >> 8;
        for my $stream (grep { $command->{$_} } qw(O E)) {
            my $count = pack 'i', 0;
            ioctl $command->{$stream}, $FIONREAD, $count;
            $command->{left}{$stream} = unpack 'i', $count;
        }
    }
}

sub take_signals {
    my $stopping = 0;
    while (sysread $signals, my $signal, 128) { $stopping ||= unpack('L', $signal) == POSIX::SIGTERM }
    if ($stopping) {
        for my $number (keys %commands) {
            forward($number, $commands{$number}, $_) for grep { $commands{$number}{$_} } qw(O E);
        }
        send_frame('G', 0, '');
        POSIX::_exit(0);
    }
    reap();
}

# `reboot` exits as soon as init has accepted the request. Init stops this daemon before it next goes idle, so waiting
# for that makes such a command end as disconnected, and keeps the next one off a node that is going down.
sub let_init_catch_up {
    for (1 .. 200) {
        my $idle = slurp('/proc/1/wchan') =~ /epoll|ep_poll/;
        $init_shows_idleness ||= $idle && slurp('/proc/1/comm') eq "systemd\n";
        # A busy init can read as asleep, so its state counts only until systemd has been seen in its event loop.
        last if $init_shows_idleness ? $idle : slurp('/proc/1/stat') !~ /\) [RD] /;
        select undef, undef, undef, 0.01;
    }
    take_signals();
}

sub is_over {
    my ($command) = @_;
    return defined $command->{status} && !grep { $command->{$_} and $command->{left}{$_} } qw(O E);
}

sub finish {
    my ($number) = @_;
    let_init_catch_up();
    my $command = delete $commands{$number};
    abandon_output($command);
    send_frame('X', $number, pack 'N', $command->{status});
}

while (1) {
    my ($readable, $writable) = ('', '');
    vec($readable, fileno $_, 1) = 1 for $port, $signals, values %orphans;
    for my $command (values %commands) {
        vec($writable, fileno $command->{in}, 1) = 1 if $command->{in} and length $command->{stdin};
        for my $stream (grep { $command->{$_} and $command->{credit} } qw(O E)) {
            vec($readable, fileno $command->{$stream}, 1) = 1 if !$command->{left} or $command->{left}{$stream};
        }
    }
    select($readable, $writable, undef, undef) > 0 or next;

    for my $descriptor (grep { vec $readable, $_, 1 } keys %orphans) {
        delete $orphans{$descriptor} if !(sysread($orphans{$descriptor}, my $discarded, $MAX_PAYLOAD) // 1);
    }
    take_signals() if vec $readable, fileno $signals, 1;
    receive() if vec $readable, fileno $port, 1;
    while (my ($number, $command) = each %commands) {
        feed($number, $command);
        forward($number, $command, $_) for grep { $command->{$_} and vec $readable, fileno $command->{$_}, 1 } qw(O E);
    }
    # Finishing one command can reap another.
    while (my @exited = grep { is_over($commands{$_}) } keys %commands) { finish($exited[0]) }
}
