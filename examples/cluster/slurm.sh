#!/usr/bin/env bash
# Runs one shard for each array task, in OUT/shard-I. See docs/cluster.md.
#
#   sbatch --array=1-4 examples/cluster/slurm.sh OUT [experiment flags]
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
