/* --trace leaves one valid timeline, however the job ends. */
#include "stage.h"

#include <stdbool.h>

static bool lacks(const char *probe, const char *reason)
{
    struct run_result result = shell(probe);
    bool lacking = result.status != 0;

    if (lacking)
        suite_skip(reason);
    run_result_free(&result);
    return lacking;
}

static void expect_of_trace(const char *script, const char *out)
{
    if (!lacks("jq --version", "needs jq"))
        expect(script, 0, out, "");
}

LOOP_TEST(calls_are_slices_and_each_message_is_an_arrow_between_two, WAYS)
{
    run_jobs(_i);
    expect_of_trace("$RUN --trace trace.json -n 3 $ACTOR token 20 && query '"
                    "(calls(1) | map(select(.name == \"recv\" or .name == \"send\") | [.name, "
                    ".args]) | unique[]),"
                    "(arrows | length, (map([.from.name, .from.pid, .to.name, .to.pid, .takes > "
                    "earliest]) | unique[])),"
                    "slices_overlap, .otherData'",
                    "[\"recv\",{\"peer\":0,\"tag\":3,\"communicator\":\"world\",\"bytes\":4}]\n"
                    "[\"send\",{\"peer\":2,\"tag\":3,\"communicator\":\"world\",\"bytes\":4}]\n"
                    "60\n[\"send\",1,\"recv\",2,true]\n[\"send\",2,\"recv\",3,true]\n[\"send\",3,"
                    "\"recv\",1,true]\n"
                    "false\n{\"dropped_records\":0,\"lost_ranks\":0}\n");
}

TEST(threads_have_their_own_tracks_and_a_message_outside_any_call_its_own_slice)
{
    expect_of_trace(
        "$MPJEXEC --trace trace.json -n 2 $ACTOR background && query '"
        "(names(\"thread_name\") | sort), (events(\"X\") | map(.tid) | unique | length),"
        "(arrows | length, (last | .from.name, .to.name, .to.args))'",
        "[\"library\",\"main\",\"main\",\"thread "
        "2\"]\n4\n3\nssend\nreceived\n{\"peer\":0,\"tag\":2,\"bytes\":4}\n");
}

TEST(a_host_whose_clock_is_days_ahead_is_brought_into_line)
{
    if (lacks("unshare --time --monotonic 9 --fork true", "needs time namespaces"))
        return;
    expect_of_trace(
        "echo 'command=\"unshare --time --monotonic 500000 --fork $command\"' >far.login\n"
        "$LAUNCH --trace trace.json --host a,far $ACTOR token 20 &&\n"
        "query 'arrows | length, (map(.takes) | min > earliest and max < 30000000)'",
        "40\ntrue\n");
}

LOOP_TEST(a_full_ring_keeps_the_latest_and_says_how_many_were_dropped, WAYS)
{
    run_jobs(_i);
    expect_of_trace(
        "$RUN --trace trace.json -n 2 $ACTOR token 500\n"
        "records='(events(\"X\") | length * 2) + (events(\"s\") + events(\"f\") | length)'; "
        "all=$(query \"$records\")\n"
        "MPJ_TRACE_BYTES=4K $RUN --trace trace.json -n 2 $ACTOR token 500 2>errors\n"
        "dropped=$(query .otherData.dropped_records); sed \"s/ $dropped / N /\" errors\n"
        "query \"$records + $dropped == $all, $dropped > 5000\"\n"
        "query '(calls(0) | last.name), (names(\"process_name\") | map(test(\"records "
        "dropped\")))'",
        "mpjexec: the trace dropped N records; raise MPJ_TRACE_BYTES to keep more than each rank's "
        "latest\n"
        "true\ntrue\nfinish\n[true,true]\n");
}

/* On one host, since a rank on another may see its peer die before its own signal comes. */
LOOP_TEST(an_interrupted_job_shows_the_calls_that_never_ended_up_to_the_end, WAYS)
{
    run_jobs(_i);
    expect_of_trace("start ${RUN/%a,b/a} --trace trace.json -n 2 $ACTOR token-then-cycle 2\n"
                    "await_report 'which waits for rank 0' 1; stop\n"
                    "query '(arrows | length), (events(\"X\") | (map(.ts + .dur) | max) as $last |"
                    "map(select(.ts + .dur > $last - 0.002) | [.name, .dur > 100000])[])'",
                    "4\n[\"recv (never ended)\",true]\n[\"recv (never ended)\",true]\n");
}

LOOP_TEST(a_job_that_fails_or_times_out_leaves_a_valid_file, WAYS)
{
    run_jobs(_i);
    expect_of_trace(
        "exec 2>/dev/null; check() { echo $? $(query 'names(\"process_name\") | length'); }\n"
        "$RUN --trace trace.json -n 3 $ACTOR abort >/dev/null; check\n"
        "MPJ_TRACE_BYTES=64K $RUN --trace trace.json --timeout .1 -n 2 $ACTOR token; check\n"
        "$RUN --trace trace.json -n 2 ./missing; echo $? $(query 'calls(0)')",
        "7 3\n124 2\n127 []\n");
}

TEST(a_lost_host_costs_only_its_own_ranks)
{
    expect_of_trace(
        "mkfifo output; $LAUNCH --trace trace.json --host a,far $ACTOR outlive >output 2>errors &\n"
        "{ read; kill -KILL $(<far.pids) 2>/dev/null; cat >/dev/null; } <output; wait $!\n"
        "tail -n 1 errors; query 'names(\"process_name\")[], (calls(0) | any(.name == \"recv\"))'",
        "mpjexec: the trace lacks 1 of the 2 ranks, whose records were lost with their host\n"
        "rank 0 on a: actor\nrank 1 on far: actor (lost with its host)\ntrue\n");
}

TEST(a_programs_name_stays_text)
{
    expect_of_trace("name=$'a\"\\\\\\t\\xc3\\xa9\\xff'; ln -s /bin/true \"$name\"\n"
                    "$MPJEXEC --trace trace.json -n 1 \"./$name\"; ! grep -q $'\\xff' trace.json "
                    "&& query 'names(\"process_name\")[]'",
                    "rank 0 on HERE: a\"\\\t\xc3\xa9\xef\xbf\xbd\n");
}

TEST(a_rank_that_leaves_nonsense_for_a_trace_spoils_nothing)
{
    expect_of_trace("$MPJEXEC --trace trace.json -n 1 bash -c 'yes | head -c 9999 "
                    ">&$MPJEXEC_TRACE_FD' && query 'calls(0)'",
                    "[]\n");
}

TEST(a_file_that_cannot_be_written_is_refused_before_any_rank_starts)
{
    expect("$MPJEXEC --trace no/file -n 1 echo ran", 2, "",
           "mpjexec: cannot write the trace to no/file: No such file or directory\n");
    expect("$MPJEXEC --trace /dev/full -n 1 echo ran", 2, "",
           "mpjexec: cannot write the trace to /dev/full: No space left on device\n");
}

LOOP_TEST(a_write_that_fails_later_fails_the_job, WAYS)
{
    run_jobs(_i);
    expect("mkfifo pipe; head -c 1 pipe >/dev/null & $RUN --trace pipe -n 2 $ACTOR token 3000", 1,
           "", "mpjexec: cannot write the trace to pipe: Broken pipe\n");
}

/* The rank sends to itself. Its 38 MB of records become far more JSON, which is read late. */
LOOP_TEST(a_large_trace_and_a_slow_reader_cost_little_memory, 2)
{
    run_jobs(_i ? BY_SSH : BY_MEMORY);
    expect(
        "export ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=1 MPJ_TRACE_BYTES=64M; mkfifo pipe\n"
        "$RUN --trace pipe -n 1 sh -c 'echo $PPID >parent; exec $0 token 200000' $ACTOR &\n"
        "exec 9<pipe; read -N 1 -u 9; sleep 0.5; head -c 60M <&9 >/dev/null\n"
        "for pid in $(cat parent launcher 2>/dev/null); do\n"
        "awk '/VmHWM/ { print $2 < 65536 ? \"small\" : $0 }' /proc/$pid/status; done | uniq\n"
        "tail -n 1 <&9; wait $!",
        0,
        "small\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped_records\":0,\"lost_ranks\":0}"
        "}\n",
        "");
}
