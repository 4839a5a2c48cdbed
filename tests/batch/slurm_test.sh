#!/bin/bash
# Runs the job array script on a private one-node Slurm. One task is preempted, one is warned of its
# time limit, and one is cancelled and submitted again. The result must equal a plain run's.
#
# usage: slurm_test.sh BUILD_DIR

set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$(realpath "${1:?usage: slurm_test.sh BUILD_DIR}")
script=$here/../../host/batch/slurm/shadecast.sbatch
export PATH=$PATH:/usr/sbin:/sbin

fail() {
  echo "FAIL: $*" >&2
  tail -n 15 ./*.log >&2 2>/dev/null || true
  exit 1
}

for file in shadecast libbatch-faults.so; do
  [[ -e $build/$file ]] || fail "$build/$file is not built"
done
((EUID == 0)) || exec sudo "$here/slurm_test.sh" "$build"

if ! hash munged slurmctld slurmd sbatch 2>/dev/null; then
  echo "Installing munge, slurmctld, slurmd and slurm-client"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    munge slurmctld slurmd slurm-client >/dev/null
fi

# Slurm listens at the address of the host's name, so the test gets a host name of its own.
host_address() { getent ahostsv4 "$(uname -n)" | awk 'NR == 1 { print $1 }'; }
if [[ $(host_address) != 127.* ]]; then
  [[ $(uname -n) != localhost ]] || fail "localhost is not a loopback address"
  # shellcheck disable=SC2016
  exec unshare --uts bash -c 'hostname localhost && exec "$@"' - "$here/slurm_test.sh" "$build"
fi

work=$(mktemp -d)
cd "$work"
daemons=()
clean_up() {
  set +e
  if [[ -e submitted ]]; then
    timeout 10 scancel --user=root
    for _ in {1..100}; do
      [[ -n $(timeout 5 squeue --noheader) ]] || break
      sleep 0.1
    done
  fi
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}"
  wait
  rm -rf "$work"
}
trap clean_up EXIT

wait_for() {
  local deadline=$((SECONDS + 180))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1"
    sleep 0.2
  done
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

start_slurm() {
  local node address
  node=$(hostname --short)
  address=$(host_address)
  unset "${!SLURM_@}" "${!SBATCH_@}"
  export SLURM_CONF=$work/slurm.conf
  mkdir state spool
  cat >slurm.conf <<CONF
ClusterName=shadecast-test
SlurmctldHost=$node($address)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
# A requeued job waits until its old credential has expired.
AuthInfo=socket=$work/munge.socket,cred_expire=5
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=$address CPUs=3
PartitionName=test Nodes=ALL Default=YES State=UP
CONF
  (umask 077 && head -c 128 /dev/urandom >munge.key)
  chmod 755 . # munged insists that anyone can reach its socket.
  munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --seed-file="$work/munge.seed" &>munged.log &
  daemons+=($!)
  wait_for munged test -S munge.socket
  slurmctld -D &>slurmctld.log &
  daemons+=($!)
  slurmd -D -N "$node" &>slurmd.log &
  daemons+=($!)
  wait_for "the node" node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_finished() { (($(find out -name asset.json 2>/dev/null | wc -l) == $1)); }

# While the file "hold" exists, tasks stall on the assets named *hangs.obj. Each shard has some, so
# all three are surely in the middle of their work when they are interrupted.
mkdir "my assets"
for index in {1..12}; do
  for name in "$index" "$index hangs"; do
    printf 'v 0 0 0\nv %d 0 0\nv 0 5 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n' "$index" \
      >"my assets/$name.obj"
  done
done
cat >shadecast <<'WRAPPER'
#!/bin/bash
[[ -e hold ]] && export LD_PRELOAD=$BUILD/libbatch-faults.so ASAN_OPTIONS=verify_asan_link_order=0
exec "$BUILD/shadecast" "$@"
WRAPPER
chmod +x shadecast
export SHADECAST=$work/shadecast BUILD=$build
job=("my assets" --backend cpu --views random:4 --size 64 --jobs 16)
./shadecast batch "${job[@]}" -o clean --quiet

start_slurm
touch hold submitted
array=$(sbatch --parsable --cpus-per-task=1 --array=1-3 "$script" 3 "${job[@]}" -o out)
wait_for "the first half" has_finished 12
rm hold
scontrol requeue "${array}_3"
scancel --batch --signal=USR1 "${array}_1"
scancel "${array}_2"
wait_for "the requeued tasks" queue_is_empty
! has_finished 24 || fail "the cancelled task's work was done"
again=$(sbatch --parsable --cpus-per-task=1 --array=2 "$script" 3 "${job[@]}" -o out)
wait_for "the resubmitted task" queue_is_empty

diff -r clean out || fail "the job array's output differs from a plain run's"
grep -q "Near the time limit" "shadecast-${array}_1.log" || fail "task 1 did not requeue itself"
for task in "${array}_3" "${array}_1" "${again}_2"; do
  grep -q "Finished earlier" "shadecast-$task.log" || fail "task $task did not resume"
  scontrol show job "$task" | grep -q JobState=COMPLETED || fail "task $task did not complete"
done
echo "PASS: $(sinfo --version) requeued, warned and resubmitted tasks, and no file differs"
