/* mpjexec shows the settings, and a job warns of a misspelt one. */
#include "stage.h"

TEST(the_manuals_page_is_what_mpjexec_prints)
{
    expect("$MPJEXEC --settings=markdown | diff - $DOCS/settings.md ||\n"
           "echo 'run: mpjexec --settings=markdown >docs/settings.md'",
           0, "", "");
}

TEST(the_table_has_each_kind_of_setting_and_the_counters)
{
    expect("$MPJEXEC --settings | tr -s ' ' | grep -E "
           "'^(MPJ_(DEVICE|INTERFACE|DIRECT_COPY|TRACE_BYTES)|sleeps|loans_out) '",
           0,
           "MPJ_DEVICE auto auto, shm, tcp before init\n"
           "MPJ_INTERFACE empty up to 15 characters before init\n"
           "MPJ_DIRECT_COPY true false, true at any time\n"
           "MPJ_TRACE_BYTES 8M 4K to 16G before init\n"
           "sleeps total\nloans_out level\n",
           "");
    expect_one_line("$MPJEXEC --settings=html", 2, "mpjexec: --settings takes*\"html\"*");
}

LOOP_TEST(an_unknown_name_gets_one_warning_for_the_whole_job, WAYS)
{
    run_jobs(_i);
    expect_one_line("MPJ_DEVISE=tcp $RUN -n 4 $ACTOR", 0, "*MPJ_DEVISE*MPJ_DEVICE*");
}
