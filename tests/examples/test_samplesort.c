/* examples/SampleSort keeps every key, passes its own check of their order, and shares them out. */
#include "script.h"

LOOP_TEST(every_key_ends_in_order, DEVICE_COUNT)
{
    assert_prints(_i, "for n in 1 2 4 7; do \"$1\" -n $n \"$2\" | sed -n 1p; done",
                  "100000 keys are in order\n"
                  "200000 keys are in order\n"
                  "400000 keys are in order\n"
                  "700000 keys are in order\n");
}

LOOP_TEST(no_rank_gets_a_twentieth_more_than_its_share, DEVICE_COUNT)
{
    assert_prints(_i, "out=$(\"$1\" -n 5 \"$2\"); echo $((${out##* } < 105000))", "1\n");
}
