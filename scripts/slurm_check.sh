#!/usr/bin/env bash
# Runs the mock experiment as 4 shards on a Slurm of its own, merges them in a dependent job, and fails unless the
# summary and the episodes equal those of one unsharded run. Not part of CI.
#
# For Debian, as root, with Deno on the PATH:
#   apt-get install --no-install-recommends slurm-wlm munge jq iproute2
#   scripts/slurm_check.sh [COMMAND...]
#
# A COMMAND runs in place of the check, with that Slurm up. `bash` gives a shell to try things in.
set -euo pipefail

# Slurm listens on every interface, so it gets a network that has only loopback. Nothing can be downloaded there.
if [[ ${1:-} != --isolated ]]; then
  (cd "$(dirname "$0")/.." && deno install --frozen --quiet)
  exec unshare --net bash "$0" --isolated "$@"
fi
shift
ip link set lo up
ip address add 127.0.0.2/8 dev lo # With only 127.0.0.1, getaddrinfo tells Slurm that there is no IPv4.
cd "$(dirname "$0")/.."

state=$(mktemp -d)
chmod 755 "$state" # munged refuses a socket that other users cannot reach.
export SLURM_CONF=$state/slurm.conf HARNESSLAB="deno task -q harnesslab" HARNESSLAB_BACKEND=mock NO_COLOR=1
out=$(mktemp -d results/slurm-check-XXXXXX)
daemons=()

await() {
  local deadline=$((SECONDS + 30))
  while ((SECONDS < deadline)); do
    if "$@"; then return; fi
    sleep 0.3
  done
  echo "error: Gave up waiting for $*" >&2
  return 1
}
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader 2>/dev/null) ]]; }

start() {
  setsid "$@" >"$state/$1.log" 2>&1 & # Ctrl-C must leave Slurm up, so that it can cancel its jobs.
  daemons=("$!" "${daemons[@]}")
}

finish() {
  local code=$?
  set +e
  scancel --partition=check 2>/dev/null && await queue_is_empty
  for pid in "${daemons[@]}"; do kill "$pid" && wait "$pid"; done
  if ((code == 0)); then rm -rf "$state" "$out"; else echo "Logs are in $state, and results in $out" >&2; fi
}
trap finish EXIT
trap 'exit 130' INT TERM

cat >"$SLURM_CONF" <<CONF
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=check Nodes=node Default=YES
CONF
mkdir "$state/controller" "$state/node"
mungekey --create --keyfile="$state/munge.key"
start munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --seed-file="$state/munged.seed"
await test -S "$state/munge.socket"
start slurmctld -D
start slurmd -D -N node
await node_is_idle

if (($# > 0)); then
  "$@"
  exit
fi

array=$(sbatch --parsable --output="$state/shard-%a.log" --array=1-4 examples/cluster/slurm.sh "$out")
sbatch --quiet --wait --output="$state/report.log" --dependency="afterany:$array" \
  --wrap "$HARNESSLAB report $out/shard-* --out $out/merged"
$HARNESSLAB experiment --out "$out/whole" >"$state/whole.log" 2>&1

timeless='walk(if type == "object" then del(.timing, .mean_seconds, .mean_first_token_ms) else . end)'
for side in whole merged; do
  jq --sort-keys "$timeless" "$out/$side/summary.json" >"$state/$side.json"
done
episodes() { jq --slurp --sort-keys "$timeless | sort_by(.task, .arm, .run)" "$@"; }
episodes "$out/whole/episodes.jsonl" >>"$state/whole.json"
episodes "$out"/shard-*/episodes.jsonl >>"$state/merged.json"
diff -u "$state/whole.json" "$state/merged.json"
echo "$(sbatch --version): 4 shards gave the summary and the $(wc -l <"$out/whole/episodes.jsonl") episodes of one run"
