#!/usr/bin/env bash
# Usage: tests/slurm/try.sh
#
# Runs part of a table on a one-node Slurm of its own, with a preemption and a
# requeue before the time limit, and checks that the merged table equals a local
# one. It needs root and Debian's slurm-wlm and munge, listens on loopback only,
# and uses none of the system's Slurm settings.
set -euo pipefail

cd "$(dirname "$0")/../.."
tools/bazel build //tools:fsl //experiments:table1_mini
fsl=$PWD/bazel-bin/tools/fsl
table=$PWD/bazel-bin/experiments/table1_mini
host=$(hostname -s)
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"

fail() {
  echo "FAILED: $1. See $work." >&2
  exit 1
}

# Usage: await WHAT COMMAND...
await() {
  for _ in {1..3000}; do
    if "${@:2}"; then return; else sleep 0.2; fi
  done
  fail "no $1 after 10 minutes"
}

[[ $(getent ahostsv4 "$host") == 127.* ]] || fail "$host is no loopback name"
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<CONF
ClusterName=try
SlurmctldHost=$host
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2,batch_sched_delay=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=$host CPUs=2
PartitionName=low Nodes=$host Default=YES PriorityTier=1
PartitionName=high Nodes=$host PriorityTier=2
CONF
mkdir state spool
mungekey --create --keyfile=munge.key
trap 'scancel --me; kill $(jobs -p)' EXIT
munged --foreground --key-file=munge.key --socket=munge.socket \
  --pid-file=munge.pid --seed-file=munge.seed &>munged.log &
await munge test -S munge.socket
slurmctld -D &>slurmctld.log &
slurmd -D &>slurmd.log &
node_is_idle() { [[ $(sinfo -h -p low -o %t 2>/dev/null) == idle ]]; }
await "idle node" node_is_idle

flags=('--only=^LLC / 1-shot' '--seeds=0,1' --threads=1 '--set=pretrain { epochs: 2 }
  train { steps: 200 } eval { episodes: 20 }')
"$fsl" submit table1_mini "${flags[@]}" --db=cluster/fsl.db

# Usage: at_work STAGE ATTEMPT
at_work() { [[ $(cat cluster/jobs/logs/fsl-"$1"-*_0.log 2>/dev/null | grep -c ': started') == "$2" ]]; }
await training at_work train 1
sleep 3
sbatch --partition=high --cpus-per-task=2 --output=/dev/null --wrap=true
await "training after preemption" at_work train 2
sleep 3
scancel --batch --signal=USR1 --name=fsl-train --state=RUNNING
await "training after the time limit" at_work train 3
queue_is_empty() { [[ -z $(squeue -h) ]]; }
await "end of the jobs" queue_is_empty

"$fsl" merge cluster/jobs --db=cluster/fsl.db
"$table" "${flags[@]}" --db=local/fsl.db >/dev/null
ask() { "$fsl" query --db="$1/fsl.db" "$2"; }
ask cluster 'SELECT stage, seed, attempt, resumed_step, threads
  FROM runs JOIN attempts ON run_id = id ORDER BY attempts.started_at'
[[ $(ask cluster 'SELECT count(DISTINCT attempt) > 1 FROM attempts WHERE resumed_step > 0') == *'| 1 '* ]] ||
  fail "no job resumed twice"
for sql in 'SELECT * FROM results ORDER BY seed, metric' \
  'SELECT id, weights_hash FROM runs ORDER BY id' 'SELECT * FROM step_metrics'; do
  [[ $(ask cluster "$sql") == "$(ask local "$sql")" ]] || fail "$sql differs"
done
diff <("$fsl" report --db=cluster/fsl.db) <("$fsl" report --db=local/fsl.db) ||
  fail "the reports differ"
[[ $("$fsl" submit table1_mini "${flags[@]}" --db=cluster/fsl.db) == Nothing* ]] ||
  fail "finished work was submitted again"
echo "PASSED: the merged table equals the local one. The logs are in $work."
