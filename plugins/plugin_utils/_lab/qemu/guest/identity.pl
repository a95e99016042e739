# Gives a fresh clone its identity. It runs inside the channel's daemon and starts no program, which under
# emulation is what makes a launch quick. identity.py sends the steps.
my ($SYS_SETTIMEOFDAY, $SYS_SETHOSTNAME, $RNDRESEEDCRNG) = (164, 170, 0x5207);
my ($SIOCSIFFLAGS, $SIOCSIFADDR, $SIOCSIFNETMASK, $SIOCSIFHWADDR) = (0x8914, 0x8916, 0x891C, 0x8924);
my $UP_WITH_MULTICAST = 0x1001;
socket my $socket, 2, 2, 0 or die "socket: $!\n";

sub configure {
    my ($interface, $request, $value) = @_;
    my $argument = pack 'a16 a24', $interface, $value;
    ioctl $socket, $request, $argument or die "$interface: $!\n";
}

sub listed {
    open my $table, '<', '/proc/net/dev' or die "/proc/net/dev: $!\n";
    return grep { /^ *$_[0]:/ } <$table>;
}

my %steps = (
    time => sub { syscall($SYS_SETTIMEOFDAY, my $time = $_[0], 0) == 0 or die "time: $!\n" },
    name => sub { syscall($SYS_SETHOSTNAME, my $name = $_[0], length $_[0]) == 0 or die "host name: $!\n" },
    seed => sub {
        sysopen my $random, '/dev/urandom', O_RDWR or die "/dev/urandom: $!\n";
        syswrite $random, $_[0];
        ioctl $random, $RNDRESEEDCRNG, 0 or die "reseed: $!\n";
    },
    file => sub {
        my ($path, $mode, $content) = @_;
        sysopen my $file, $path, O_RDWR | Fcntl::O_CREAT() | Fcntl::O_TRUNC(), $mode or die "$path: $!\n";
        syswrite $file, $content or die "$path: $!\n";
    },
    disk => sub { select undef, undef, undef, 0.03 until -e $_[0] },
    # An interface shows in /sys before it can be configured; an ioctl then makes the kernel run modprobe.
    interface => sub { select undef, undef, undef, 0.03 until listed($_[0]) },
    mac => sub { configure($_[0], $SIOCSIFHWADDR, pack 'S a6', 1, $_[1]) },
    address => sub {
        configure($_[0], $SIOCSIFADDR, pack 'S n a4', 2, 0, $_[1]);
        configure($_[0], $SIOCSIFNETMASK, pack 'S n a4', 2, 0, $_[2]);
        configure($_[0], $SIOCSIFFLAGS, pack 'S', $UP_WITH_MULTICAST);
    },
);

syswrite STDOUT, "ready\n";
my $input = '';
1 while sysread STDIN, $input, 65536, length $input;
for my $step (unpack '(N/a*)*', $input) {
    my ($name, @arguments) = unpack '(N/a*)*', $step;
    $steps{$name}->(@arguments);
}
