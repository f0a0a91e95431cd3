#!/usr/bin/env bash
# Runs one shard for each array task, in OUT/shard-I. Submit it from a folder that all nodes share, with your key in its .env:
#
#   export HARNESSLAB='deno task -q harnesslab'   # or the binary; split at spaces (default: harnesslab)
#   array=$(sbatch --parsable --array=1-4 examples/cluster/slurm.sh OUT --backend deepseek --max-cost 2)
#   sbatch --dependency="afterany:$array" --wrap "$HARNESSLAB report OUT/shard-* --out OUT/merged"
#
# afterany gives a report even if a shard failed. A task that is requeued, or submitted again, resumes its shard.
# The first submission must be 1-N. A later one may name any of the indexes, and change the limits.
# It has run on Slurm 22.05.8, on one node, with the mock (scripts/slurm_check.sh), and not on a network file system.
#
#SBATCH --job-name=harnesslab
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [[ -z ${SLURM_ARRAY_TASK_ID:-} || -z ${1:-} || $1 == -* ]]; then
  echo "Usage: sbatch --array=1-N slurm.sh OUT [experiment flags]" >&2
  exit 2
fi
out=$1
shift
index=$SLURM_ARRAY_TASK_ID
read -ra harnesslab <<<"${HARNESSLAB:-harnesslab}"

# The first submission fixes N, because a later one may hold only some of the indexes.
# shellcheck disable=SC2153
if [[ ! -f $out/count ]]; then
  if ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != SLURM_ARRAY_TASK_COUNT)); then
    echo "error: $out has no shards yet, so submit them all: --array=1-N" >&2
    exit 2
  fi
  mkdir -p "$out"
  echo "$SLURM_ARRAY_TASK_MAX" >"$out/.count-$index"
  mv "$out/.count-$index" "$out/count"
fi

folder=$out/shard-$index
if [[ -f $folder/experiment.json ]]; then set -- "$@" --resume "$folder"; fi
exec "${harnesslab[@]}" experiment "$@" --shard "$index/$(<"$out/count")" --out "$folder"
