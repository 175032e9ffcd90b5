# shellcheck shell=bash
# What the scripts of these tests share.

# Drops mpjexec's prefix, and the name of a rank's host.
plain() {
    sed -E 's/^mpjexec: //; s/^(rank [0-9]+) on [^ ]+/\1/' "$@"
}

# start COMMAND...
# Runs a job in the background, as $job. It ignores SIGUSR1 until it is far enough to take it.
start() {
    : >errors
    trap '' USR1
    "$@" >output 2>errors &
    job=$!
}

# await_report PATTERN [TIMES]
# Asks until so many reports in a row match. Two show that it lasts, and has no further line.
await_report() {
    local expected=$1
    [[ ${2-2} == 1 ]] || expected+=$'\n'$1
    until [[ $(plain errors) == *$expected ]]; do
        if ((SECONDS > 30)) || ! kill -USR1 "$job"; then
            tail -n 12 errors >&2
            break
        fi
        sleep 0.05
    done
}

stop() {
    kill "$job"
    wait "$job"
}

# query FILTER
# Runs jq on trace.json, with the definitions in trace.jq.
query() {
    jq -c -r -L "$(dirname "${BASH_SOURCE[0]}")" "include \"trace\"; $1" trace.json
}
