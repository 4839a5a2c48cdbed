#!/usr/bin/env bash
# architectures.sh [SM...]: prints a value for CMAKE_CUDA_ARCHITECTURES that nvcc accepts.
# It covers the architectures named, or else this machine's GPUs, or else those of WITHOUT_GPU,
# which is 90 by default. Only the newest gets PTX too, which the driver compiles for any later GPU.
set -euo pipefail
mapfile -t known < <(nvcc --list-gpu-code | sed -n 's/^sm_\([0-9]*\)$/\1/p' | sort -n | awk '$1 >= 75')
wanted=("${@#sm_}")
if (($# == 0)); then
  mapfile -t wanted < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
    tr -d . | grep -E '^[0-9]+$')
fi

chosen=()
for gpu in "${wanted[@]}"; do
  if (($# > 0)) && [[ " ${known[*]} " != *" $gpu "* ]]; then
    echo "dev: cannot build for $gpu; choose from ${known[*]}" >&2
    exit 2
  fi
  nearest=$(printf '%s\n' "${known[@]}" | awk -v gpu="$gpu" '$1 <= gpu' | tail -1)
  [[ -n $nearest ]] || echo "dev: leaving out a GPU of sm_$gpu, since sm_75 is the oldest that works" >&2
  chosen+=(${nearest:+"$nearest"})
done
((${#chosen[@]} > 0)) || read -ra chosen <<<"${WITHOUT_GPU:-90}"
printf '%s\n' "${chosen[@]}" | sort -nu | sed '$!s/$/-real/' | paste -sd';'
