# shellcheck shell=bash
# What the tests' scripts build hosts and run jobs with. A script starts on the host "head", which
# has the switch. Its network, mounts and processes are its own (see lab.h), so nothing is undone.

switch_net=10.99.0

open_lab() {
    mount -t tmpfs lab /run
    mkdir /run/lab
    cd /run/lab || return
    echo head >/proc/sys/kernel/hostname
    printf '127.0.0.1 localhost\n%s head\n' $switch_net.254 >hosts
    printf '%s: files\n' passwd group shadow hosts >nsswitch.conf
    mount --bind hosts /etc/hosts
    mount --bind nsswitch.conf /etc/nsswitch.conf
    ip link set lo up
    ip link add name switch up type bridge
    ip address add $switch_net.254/24 dev switch
}

# ---- Hosts ----

# Makes hosts whose eth0 is on the switch, with addresses that end in 1, 2 and so on.
hosts() {
    local host number=0
    for host; do
        number=$((number + 1))
        echo "$switch_net.$number $host" >>hosts
        ip -batch - <<END
netns add $host
link add name to-$host up master switch type veth peer name eth0 address $(mac $number) netns $host
END
        ip -n "$host" -batch - <<END
address add $switch_net.$number/24 dev eth0
link set lo up
link set eth0 up
END
    done
    for host; do
        await is_running "$host" eth0
    done
}

mac() {
    printf '02:00:00:00:00:%02x' "$1"
}

# The kernel marks a link as running up to a second after it is set up.
is_running() {
    [[ $(ip -n "$1" -brief link show dev "$2") == *" UP "* ]]
}

await() {
    until "$@"; do sleep 0.02; done
}

# cable INTERFACE NET: joins a and b directly, as NET.1 and NET.2.
cable() {
    ip -n a link add name "$1" type veth peer name "$1" netns b
    bring_up a "$1" "$2.1/24"
    bring_up b "$1" "$2.2/24"
    await is_running a "$1"
    await is_running b "$1"
}

# bring_up HOST INTERFACE ADDRESS
bring_up() {
    ip -n "$1" address add "$3" dev "$2"
    ip -n "$1" link set dev "$2" up
}

# container_bridge HOST: a running bridge that leads nowhere, with the same address on any host.
container_bridge() {
    ip -n "$1" link add name docker0 type bridge
    ip -n "$1" link add name outer up master docker0 type veth peer name inner
    ip -n "$1" link set dev inner up
    bring_up "$1" docker0 10.98.0.1/24
    await is_running "$1" docker0
}

# drop HOST MATCH: the host silently discards the arriving packets that match, in nft's words.
drop() {
    on "$1" nft "add table inet wall
                 add chain inet wall arriving { type filter hook input priority 0; }
                 add rule inet wall arriving $2 drop"
}

# All namespaces share one table of learnt neighbours, usually of 1024. Fixed ones do not count.
fix_neighbours() {
    local host number
    for ((number = 1; number <= $#; number++)); do
        echo "neighbour replace $switch_net.$number lladdr $(mac "$number") dev eth0"
    done >neighbours
    for host; do
        ip -n "$host" -batch neighbours
    done
}

# ---- Servers ----

is_listening() {
    [[ $(ss -N "$1" -Hltn "sport = $2") ]]
}

# Starts sshd on each host. A plain `ssh` then logs in with the key in the file "id".
start_sshd() {
    local host
    ssh-keygen -q -t ed25519 -N '' -f id
    ssh-keygen -q -t ed25519 -N '' -f host_key
    cp id.pub authorized
    echo "* $(<host_key.pub)" >known_hosts
    mkdir /run/sshd home home/.ssh
    printf '%s\n' "IdentityFile $PWD/id" "UserKnownHostsFile $PWD/known_hosts" 'IdentityAgent none' \
        >home/.ssh/config
    # Root gets a new home, so that neither side reads the real one's keys or start-up files.
    { echo "root:*:0:0::$PWD/home:/bin/sh" && grep -v ^root: /etc/passwd; } >passwd
    mount --bind passwd /etc/passwd
    for host; do
        on "$host" /usr/sbin/sshd -f /dev/null -h "$PWD/host_key" -E "$PWD/sshd.$host.log" \
            -o PidFile=none -o StrictModes=no -o AuthorizedKeysFile="$PWD/authorized"
        await is_listening "$host" 22
    done
}

# Makes a and b the nodes of a cluster, which head controls.
start_slurm() {
    export SLURM_CONF=$PWD/slurm.conf
    echo CgroupPlugin=cgroup/v1 >cgroup.conf
    cat >slurm.conf <<END
ClusterName=lab
SlurmctldHost=head
NodeName=a,b CPUs=4
PartitionName=all Nodes=a,b Default=YES
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool.%n
SlurmctldPidFile=$PWD/head.pid
SlurmdPidFile=$PWD/%n.pid
SlurmctldLogFile=$PWD/head.log
SlurmdLogFile=$PWD/%n.log
END
    mungekey --create --keyfile="$PWD/munge.key"
    munged --force --socket="$PWD/munge.socket" --key-file="$PWD/munge.key" \
        --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
    slurmctld
    on a slurmd
    on b slurmd
    await nodes_are_idle
}

nodes_are_idle() {
    [[ $(sinfo --noheader --format='%D %t') == "2 idle" ]]
}

# ---- Jobs: LAUNCHER HOST,HOST... COMMAND... runs a rank for each entry of the list ----

by_wrapper() {
    local commas=${1//[^,]/}
    "$MPJEXEC" -n $((${#commas} + 1)) place "$@"
}

by_stand_in() {
    "$MPJEXEC" --ssh "$(command -v enter)" --host "$@"
}

by_ssh() {
    "$MPJEXEC" --host "$@"
}

by_hydra() {
    mpiexec.hydra -launcher rsh -launcher-exec "$(command -v enter)" -hosts "$@"
}

# pause_job RANKS COMMAND...: starts the job, and returns once all are in their first "pause" step.
pause_job() {
    rm -f said
    mkfifo said
    exec {first}>first.lock {second}>second.lock
    flock "$first"
    flock "$second"
    "${@:2}" >said {first}>&- {second}>&- &
    job=$!
    exec {said}<said
    hear_pauses "$1"
}

hear_pauses() {
    local ranks=$1 line
    while ((ranks)); do
        read -r -u "$said" line
        if [[ $line == paused ]]; then ranks=$((ranks - 1)); else echo "$line"; fi
    done
}

# next_pause RANKS
next_pause() {
    flock --unlock "$first"
    hear_pauses "$1"
}

resume_job() {
    flock --unlock "$first"
    flock --unlock "$second"
    cat <&"$said"
    wait "$job"
}

# start_pairs PAIR...: returns once the pairs of pairs.c have begun their acts. Each has a rank on
# a and one on b, or both on a if its name says "nearby".
start_pairs() {
    local places='' pair pid
    for pair; do
        if [[ $pair == *nearby ]]; then places+=,a,a; else places+=,a,b; fi
    done
    touch ready stopped
    by_wrapper "${places#,}" "$PAIRS" "$@" >outcomes &
    job=$!
    await has_lines $((2 * $#)) ready
    await has_lines "$(printf '%s\n' "$@" | grep -c stopped)" stopped
    while read -r pid; do await grep -q '^State:.T' "/proc/$pid/status"; done <stopped
    touch begin
}

has_lines() {
    (($(wc -l <"$2") == $1))
}

has_closed_window() {
    [[ $(ss -N "$1" -Htno) == *persist* ]]
}

# end_pairs SECONDS: prints how both ranks of each pair fared, and the time of any that took longer.
end_pairs() {
    touch go
    xargs -r kill -CONT <stopped
    wait "$job"
    sort -n outcomes | awk -v limit="$1" '
        { fared = $3 ($4 > limit ? " after " $4 " s" : "") }
        $1 % 2 { print $2, even, fared }
        { even = fared }'
}

# fails_with PATTERN COMMAND...: the command fails, and a line of its errors matches.
fails_with() {
    if "${@:2}" 2>errors || ! grep -Eq -- "$1" errors; then
        echo "expected a failure with: $1" | cat - errors >&2
        return 1
    fi
}

# listeners HOST: the TCP ports, in order.
listeners() {
    ss -N "$1" -Hltn | awk '{ sub(/.*:/, "", $4); print $4 }' | sort -n
}

# tcp_peers HOST: how many connections it has with each address.
tcp_peers() {
    ss -N "$1" -Htn state established |
        awk '{ gsub(/:[0-9]+$|::ffff:|[][]/, "", $4); print $4 }' | sort | uniq -c | awk '{ print $1, $2 }'
}

command_lines() {
    local process
    for process in /proc/[0-9]*; do
        tr '\0' ' ' 2>/dev/null <"$process/cmdline" && echo
    done
    return 0
}

# No host has a process of the launcher or of the rank program.
job_is_gone() {
    local process
    for process in /proc/[0-9]*; do
        [[ ! $process/exe -ef $RANK && ! $process/exe -ef $MPJEXEC ]] || return 1
    done
}
