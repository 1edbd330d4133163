#!/usr/bin/env bash
# Runs a command beside a throwaway one-node Slurm on loopback, which SLURM_CONF names. VARYA_TEST_SLURM is its node.
set -euo pipefail
PATH=$PATH:/usr/sbin

folder=$(mktemp -d)
chmod 755 "$folder"
read -r controller_port node_port < <(node "$(dirname "$0")/free-ports.js" 2)
daemons=()
stop() {
  # A job that outlived the controller would try to reach it for ever.
  timeout 20 sh -c 'scancel --me; while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done' 2>/dev/null || true
  kill -KILL "${daemons[@]}" 2>/dev/null || true
  wait 2>/dev/null
  rm -rf "$folder"
}
trap stop EXIT

export SLURM_CONF=$folder/slurm.conf
mkdir "$folder/state" "$folder/spool"
# The node claims 8 cores whatever the machine has, so that tests can hold several jobs at once.
cat >"$SLURM_CONF" <<CONF
ClusterName=varya
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
SlurmdParameters=config_overrides
KillWait=2
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=16000
PartitionName=main Nodes=node Default=YES MaxTime=60 State=UP
PartitionName=urgent Nodes=node MaxTime=60 State=UP
CONF

(umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
munged --foreground --key-file="$folder/munge.key" --socket="$folder/munge.socket" --pid-file="$folder/munge.pid" \
  --seed-file="$folder/munge.seed" >"$folder/munged.log" 2>&1 &
daemons+=($!)
wait_for() {
  until "$@"; do
    ((SECONDS < 120)) || { tail -n 20 "$folder"/*.log >&2; exit 1; }
    sleep 0.2
  done
}
is_idle() { [[ $(sinfo --noheader --partition=main --format=%T 2>/dev/null) == idle ]]; }
wait_for test -S "$folder/munge.socket"
# Slurm binds to the address of the machine's name. Where that is not loopback, the daemons get another name.
named=()
[[ $(getent ahostsv4 "$(hostname)") == 127.* ]] || named=(unshare --uts sh -c 'hostname localhost && exec "$@"' sh)
"${named[@]}" slurmctld -D >"$folder/slurmctld.log" 2>&1 &
daemons+=($!)
"${named[@]}" slurmd -D -N node >"$folder/slurmd.log" 2>&1 &
daemons+=($!)
wait_for is_idle
VARYA_TEST_SLURM=node "$@"
