# Runs inside the agent's sandbox, which has no network. It starts the agent, and carries the agent's connections to
# 127.0.0.1:8787 over its own stdin and stdout. It is Perl because nearly every Linux image has that.
#
# A frame is a channel and a length, of four bytes each, and then that many bytes. An empty frame closes its channel.
# Channel 0 is the agent's stdout, 1 is its stderr, and each later one is a connection.
use strict;
use IO::Select;
use IO::Socket::INET;
use POSIX qw(WNOHANG);

my ($prompt, @command) = @ARGV;
my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:8787", Listen => 128) or die "Cannot listen: $!\n";
pipe(my $stdout, my $stdout_end);
pipe(my $stderr, my $stderr_end);
my $agent = fork;
if (!$agent) {
  open(STDIN, "<", $prompt);
  open(STDOUT, ">&", $stdout_end);
  open(STDERR, ">&", $stderr_end);
  exec(@command) or exit 127;
}
$SIG{PIPE} = "IGNORE";
$SIG{CHLD} = sub { };

my %handles = (0 => $stdout, 1 => $stderr);
my %channels = reverse %handles;
my $last_channel = 1;
my $readable = IO::Select->new(\*STDIN, $server, $stdout, $stderr);
my $received = "";

sub write_all {
  my ($handle, $bytes) = @_;
  while (length $bytes) {
    my $count = syswrite($handle, $bytes);
    return if !defined $count && !$!{EINTR};
    substr($bytes, 0, $count // 0, "");
  }
}

sub close_channel {
  my $handle = delete $handles{ $_[0] };
  delete $channels{$handle};
  $readable->remove($handle);
  close $handle;
}

sub from_agent {
  my $channel = $channels{ $_[0] } // return;
  my $count = sysread($_[0], my $bytes, 65536);
  write_all(\*STDOUT, pack("NN", $channel, $count // 0) . $bytes);
  close_channel($channel) if !$count;
}

sub from_host {
  sysread(STDIN, $received, 65536, length $received) or exit 1;
  while (length $received >= 8) {
    my ($channel, $length) = unpack("NN", $received);
    last if length $received < 8 + $length;
    my $bytes = substr(substr($received, 0, 8 + $length, ""), 8);
    next if !$handles{$channel};
    $length ? write_all($handles{$channel}, $bytes) : close_channel($channel);
  }
}

sub accept_connection {
  my $socket = $server->accept or return;
  # TCP_NODELAY, so that no piece of a stream waits for the next.
  setsockopt($socket, 6, 1, 1);
  $handles{ ++$last_channel } = $socket;
  $channels{$socket} = $last_channel;
  $readable->add($socket);
}

until (waitpid($agent, WNOHANG)) {
  for my $handle ($readable->can_read(0.1)) {
    $handle == \*STDIN ? from_host() : $handle == $server ? accept_connection() : from_agent($handle);
  }
}
my $exit_code = $? & 127 ? 128 + ($? & 127) : $? >> 8;
# A pipe holds 64 KiB at most, so one read gets the rest.
from_agent($_) for IO::Select->new($stdout, $stderr)->can_read(0);
exit $exit_code;
