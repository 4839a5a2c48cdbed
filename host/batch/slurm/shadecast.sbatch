#!/bin/bash
# Renders one shard of a batch in each task of a Slurm job array.
#
#   sbatch --array=0-7 --gpus=1 --cpus-per-task=16 --mem=64G --time=4:00:00 \
#       shadecast.sbatch 8 assets/ -o out/ [other options of shadecast batch]
#
# The first argument is the number of shards. Slurm's own count will not do, since it changes when
# only some indices are submitted again. Indices may run from 0 or from 1. For more shards than
# MaxArraySize allows, submit several arrays, each with SHADECAST_FIRST_SHARD to add to its indices.
# SHADECAST names the program, if it is not on PATH.
#
# A task that is preempted, or near its time limit, is queued again and goes on where it stopped.
#
#SBATCH --job-name=shadecast
#SBATCH --cpus-per-task=8
#SBATCH --output=shadecast-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60

set -u

# An asset that needs longer than the time limit would otherwise be tried for ever.
most_restarts=${SHADECAST_MOST_RESTARTS:-50}

if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=0-7 shadecast.sbatch 8 INPUT... -o DIR [OPTION...]" >&2
  exit 2
fi

count=$1
first=${SHADECAST_FIRST_SHARD:-0}
refuse() { echo "shadecast.sbatch: $*" >&2 && exit 2; }
[[ $first =~ ^(0|[1-9][0-9]*)$ ]] || refuse "SHADECAST_FIRST_SHARD must be a whole number"
index=$((first + SLURM_ARRAY_TASK_ID))
# Counting from 1, the last index stands for shard 0.
if ((index > count || (index == count && first + ${SLURM_ARRAY_TASK_MIN:-1} == 0))); then
  refuse "index $index is past the $count shards; give their number as the first argument"
fi
# Slurm does not pass on what is piped to sbatch, and each task needs the whole list.
for argument; do
  if [[ $argument == @- && ! -f /dev/stdin ]]; then
    refuse "a job array cannot read a list from a pipe; save it, and write @list.txt"
  fi
done

time_is_short=false
trap 'time_is_short=true' USR1
trap : TERM # Slurm signals shadecast too; this stays to wait for it.

# In the background, since bash runs no trap while a foreground command runs.
"${SHADECAST:-shadecast}" batch --shard "$((index % count))/$count" "${@:2}" <&0 &
renderer=$!
while true; do
  if $time_is_short; then kill -TERM "$renderer" 2>/dev/null; fi
  wait "$renderer"
  status=$?
  kill -0 "$renderer" 2>/dev/null || break
done

if $time_is_short && ((status > 128)); then
  if ((${SLURM_RESTART_COUNT:-0} < most_restarts)); then
    echo "Near the time limit; queueing this task again" >&2
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  else
    echo "Near the time limit after $most_restarts restarts; submit again with a longer --time" >&2
  fi
fi
exit "$status"
